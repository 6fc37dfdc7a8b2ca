"""Turns ids into nodes, and each object's record into its class, its size and its edges."""

from typing import Any, NamedTuple

import numpy as np
from numba import int64
from numba.extending import intrinsic

from jglass.analysis.catalog import NO_NODE, WORD, Reach, referent_strength
from jglass.analysis.columns import Scratch
from jglass.hprof.file import Array
from jglass.hprof.format import PRIMITIVE_TYPES, BasicType, HeapTag
from jglass.hprof.kernel import inlined, kernel, read_id, search, u4, wide
from jglass.hprof.layout import Layout
from jglass.hprof.model import JavaClass

UNKNOWN_CLASS = "<unknown class>"
_BLOCK_BITS = 13
_WORDS_IN_BLOCK = 1 << (_BLOCK_BITS - 6)
_MOST_BLOCKS = 1 << 23
_CLASS_CACHE_SIZE = 1 << 12


@intrinsic
def _count_ones(typing_context: Any, bits: Any) -> Any:
    return int64(int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


class IdIndex(NamedTuple):
    """Ids are usually addresses. A bitmap over the blocks of addresses in use then gives an id's rank by counting.

    Where they are not, `blocks` is empty and the rank comes from a search in `sorted_ids`.
    """

    lowest: int
    shift: int
    blocks: Array
    """For each block of addresses, one more than the index of its first word in `words`; 0 if it has no objects."""
    words: Array
    """Pairs: 64 bits of the bitmap, and how many bits are set before them."""
    sorted_ids: Array
    by_rank: Array
    """The nodes in the order of their ids, taken as signed numbers."""


@inlined
def _rank(index: IdIndex, object_id: int) -> int:
    if len(index.blocks) == 0:
        return search(index.sorted_ids, object_id)
    slot = (object_id - index.lowest) >> index.shift
    block = slot >> _BLOCK_BITS
    if block < 0 or block >= len(index.blocks) or object_id & ((1 << index.shift) - 1) or not index.blocks[block]:
        return -1
    word = index.blocks[block] - 1 + ((slot >> 6) & (_WORDS_IN_BLOCK - 1))
    bits, bit = index.words[word, 0], 1 << (slot & 63)
    return index.words[word, 1] + _count_ones(bits & (bit - 1)) if bits & bit else -1


@inlined
def _node(index: IdIndex, object_id: int) -> int:
    rank = _rank(index, object_id) if object_id else -1
    return index.by_rank[rank] if rank >= 0 else NO_NODE


@kernel
def _mark_blocks(ids: Array, lowest: int, shift: int, blocks: Array) -> None:
    for object_id in ids:
        blocks[(object_id - lowest) >> (shift + _BLOCK_BITS)] = 1


@kernel
def _fill_bitmap(ids: Array, index: IdIndex) -> int:
    for object_id in ids:
        slot = (object_id - index.lowest) >> index.shift
        word = index.blocks[slot >> _BLOCK_BITS] - 1 + ((slot >> 6) & (_WORDS_IN_BLOCK - 1))
        index.words[word, 0] |= 1 << (slot & 63)
    distinct = 0
    for word in range(len(index.words)):
        index.words[word, 1] = distinct
        distinct += _count_ones(index.words[word, 0])
    for node in range(len(ids)):
        index.by_rank[_rank(index, ids[node])] = node
    return distinct


@kernel
def _find_nodes(index: IdIndex, ids: Array, nodes: Array) -> None:
    for position in range(len(ids)):
        nodes[position] = _node(index, ids[position])


def index_ids(ids: Array, lowest: int, highest: int, id_bits: int, scratch: Scratch) -> IdIndex:
    """`id_bits` is the bitwise or of all ids."""
    shift = min((id_bits & -id_bits).bit_length() - 1, 8) if id_bits else 0
    block_count = ((highest - lowest) >> (shift + _BLOCK_BITS)) + 1
    if lowest >= 0 and block_count <= _MOST_BLOCKS:
        blocks = np.zeros(block_count, np.int64)
        _mark_blocks(ids, lowest, shift, blocks)
        used = np.flatnonzero(blocks)
        if len(used) * _WORDS_IN_BLOCK <= 2 * len(ids) + (1 << 20):
            blocks[used] = np.arange(len(used)) * _WORDS_IN_BLOCK + 1
            words = scratch.pairs(len(used) * _WORDS_IN_BLOCK, np.int64)
            index = IdIndex(lowest, shift, blocks, words, np.empty(0, np.int64), scratch.zeros(len(ids), np.int32))
            return index._replace(by_rank=index.by_rank[: _fill_bitmap(ids, index)])
    sorted_ids, by_rank = np.unique(ids, return_index=True)
    return IdIndex(0, 0, np.empty(0, np.int64), np.empty((0, 2), np.int64), sorted_ids, by_rank.astype(np.int32))


def find_nodes(index: IdIndex, ids: list[int]) -> Array:
    nodes = np.empty(len(ids), np.int32)
    _find_nodes(index, np.array(ids, np.uint64).view(np.int64), nodes)
    return nodes


class ClassTable(NamedTuple):
    """What linking needs of each class, by its position in the catalog."""

    sorted_ids: Array
    by_rank: Array
    instance_words: Array
    first_slot: Array
    slots: Array
    """The payload offsets of reference fields. That of a `Reference`'s referent is complemented."""
    mirror: Array
    """The class's node if instances must keep it alive, or NO_NODE if it is a root anyway."""
    array_shapes: Array
    """By element type: the array's class, where its elements start, and their size."""
    class_class: int
    unknown_class: int
    header_size: int
    alignment: int


def with_implied_classes(classes: list[JavaClass]) -> list[JavaClass]:
    """Adds the classes that objects may need and a dump may lack."""
    present = {java_class.name for java_class in classes if not java_class.loader_id}
    needed = [UNKNOWN_CLASS, "java.lang.Class", *(f"{kind.name.lower()}[]" for kind in PRIMITIVE_TYPES)]
    return classes + [JavaClass(0, name) for name in needed if name not in present]


def tabulate_classes(classes: list[JavaClass], mirrors: Array, layout: Layout, id_size: int) -> ClassTable:
    position = {each.name: at for at, each in enumerate(classes) if not each.loader_id}
    slots: list[int] = []
    first_slot = [0]
    for java_class in classes:
        is_reference = referent_strength(java_class) is not Reach.STRONG
        for owner, name, kind, offset in java_class.slots(id_size):
            if kind is BasicType.OBJECT:
                is_referent = is_reference and name == "referent" and owner.name == "java.lang.ref.Reference"
                slots.append(~offset if is_referent else offset)
        first_slot.append(len(slots))
    array_shapes = np.zeros((max(BasicType) + 1, 3), np.int64)
    for kind in BasicType:
        array_class = position.get(f"{kind.name.lower()}[]", 0)
        array_shapes[kind] = array_class, layout.array_start(kind), kind.size(layout.reference_size)
    sorted_ids, by_rank = np.unique(np.array([each.id for each in classes], np.uint64).view(np.int64), True)
    return ClassTable(
        sorted_ids,
        by_rank,
        np.array([layout.instance_size(each) // WORD for each in classes], np.int64),
        np.array(first_slot, np.int64),
        np.array(slots, np.int64),
        mirrors,
        array_shapes,
        position["java.lang.Class"],
        position[UNKNOWN_CLASS],
        layout.header_size,
        layout.alignment,
    )


class Links(NamedTuple):
    """The columns of a run of nodes. The edge to a `Reference`'s referent is the complement of its node."""

    class_of: Array
    words: Array
    edge_ends: Array
    edges: Array
    class_totals: Array


@inlined
def _class_position(classes: ClassTable, cache: Array, class_id: int) -> int:
    line = ((class_id >> 3) ^ (class_id >> 15)) & (_CLASS_CACHE_SIZE - 1)
    if cache[line, 0] != class_id:
        rank = search(classes.sorted_ids, class_id)
        cache[line, 0], cache[line, 1] = class_id, classes.by_rank[rank] if rank >= 0 else classes.unknown_class
    return cache[line, 1] if class_id else classes.unknown_class


@kernel
def _link(
    data: Array,
    id_size: int,
    offsets: Array,
    index: IdIndex,
    classes: ClassTable,
    cache: Array,
    implied: Array,
    mirror_words: Array,
    out: Links,
) -> int:
    """`implied` holds further edges and `mirror_words` the sizes of classes, as pairs sorted by position in the run."""
    count = next_implied = next_mirror = 0
    padding = classes.alignment - 1
    for node in range(len(offsets)):
        position = offsets[node]
        tag = data[position]
        body = position + 9 + 2 * id_size
        if tag == HeapTag.INSTANCE_DUMP.value:
            java_class = _class_position(classes, cache, read_id(data, position + 5 + id_size, id_size))
            payload = u4(data, body - 4)
            size = classes.instance_words[java_class] * WORD
            if java_class == classes.unknown_class:
                size = classes.header_size + payload
            for slot in range(classes.first_slot[java_class], classes.first_slot[java_class + 1]):
                flip = classes.slots[slot] >> 63
                offset = classes.slots[slot] ^ flip
                if offset + id_size <= payload:
                    target = _node(index, read_id(data, body + offset, id_size))
                    if target != NO_NODE:
                        out.edges[count] = target ^ flip
                        count += 1
        elif tag == HeapTag.CLASS_DUMP.value:
            java_class = classes.class_class
            size = 0
            if next_mirror < len(mirror_words) and mirror_words[next_mirror, 0] == node:
                size = mirror_words[next_mirror, 1] * WORD
                next_mirror += 1
        else:
            length = u4(data, position + 5 + id_size)
            if tag == HeapTag.PRIMITIVE_ARRAY_DUMP.value:
                element = wide(data[position + 9 + id_size])
                java_class = classes.array_shapes[element, 0]
            else:
                element = wide(BasicType.OBJECT.value)
                java_class = _class_position(classes, cache, read_id(data, body - id_size, id_size))
                for slot in range(length):
                    target = _node(index, read_id(data, body + slot * id_size, id_size))
                    if target != NO_NODE:
                        out.edges[count] = target
                        count += 1
            size = classes.array_shapes[element, 1] + length * classes.array_shapes[element, 2]
        if classes.mirror[java_class] != NO_NODE:
            out.edges[count] = classes.mirror[java_class]
            count += 1
        while next_implied < len(implied) and implied[next_implied, 0] == node:
            out.edges[count] = implied[next_implied, 1]
            count += 1
            next_implied += 1
        words = ((size + padding) & ~padding) // WORD
        out.class_of[node], out.words[node], out.edge_ends[node] = java_class, words, count
        out.class_totals[java_class, 0] += 1
        out.class_totals[java_class, 1] += words
    return count


def _within(pairs: Array, first: int, count: int) -> Array:
    start, end = np.searchsorted(pairs[:, 0], [first, first + count])
    return pairs[start:end] - [first, 0]


class Linker(NamedTuple):
    data: Array
    id_size: int
    ids: IdIndex
    classes: ClassTable
    implied: Array
    """Edges that are no instance's field, as pairs of nodes sorted by source."""
    mirror_words: Array
    """Pairs of a class's node and its size, sorted."""
    scratch: Scratch

    def link(self, first: int, offsets: Array, span: int) -> Links:
        """The nodes from `first` on, whose records lie at `offsets` within `span` bytes."""
        count = len(offsets)
        implied = _within(self.implied, first, count)
        out = Links(
            np.empty(count, np.int32),
            np.empty(count, np.uint32),
            np.empty(count, np.uint32),
            self.scratch.zeros(span // self.id_size + len(implied), np.int32),
            np.zeros((len(self.classes.instance_words), 2), np.int64),
        )
        cache = np.zeros((_CLASS_CACHE_SIZE, 2), np.int64)
        mirror_words = _within(self.mirror_words, first, count)
        edges = _link(self.data, self.id_size, offsets, self.ids, self.classes, cache, implied, mirror_words, out)
        return out._replace(edges=out.edges[:edges])
