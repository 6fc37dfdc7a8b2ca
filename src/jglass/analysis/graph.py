"""An indexed dump: its objects with their fields, and the trees over them."""

import struct
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from jglass.analysis.catalog import NO_NODE, WORD, Catalog, JavaThread
from jglass.analysis.columns import Columns, Scratch
from jglass.analysis.origins import family_names, is_plumbing
from jglass.analysis.results import ObjectId
from jglass.hprof.file import Array, DumpFile
from jglass.hprof.format import BasicType, HeapTag, instance_header_size, primitive_array_header_size
from jglass.hprof.model import JavaClass, Slot

STRUCT_CODES = {
    BasicType.BOOLEAN: "?",
    BasicType.CHAR: "H",
    BasicType.FLOAT: "f",
    BasicType.DOUBLE: "d",
    BasicType.BYTE: "b",
    BasicType.SHORT: "h",
    BasicType.INT: "i",
    BasicType.LONG: "q",
}
_STRING_FIELDS = ("coder", "offset", "count")
_BATCH = 1 << 18


def batches(length: int) -> Iterator[slice]:
    """Whole-array arithmetic goes a batch at a time, so that its temporaries stay small."""
    return (slice(start, min(start + _BATCH, length)) for start in range(0, length, _BATCH))


def primitive_value(kind: BasicType, bits: int) -> bool | int | float:
    return struct.unpack(f">{STRUCT_CODES[kind]}", bits.to_bytes(kind.size(0)))[0]


def _signed(object_id: int) -> int:
    return object_id - (object_id >> 63 << 64)


class Objects:
    """The objects of a dump, by node."""

    def __init__(self, dump: DumpFile, columns: Columns, catalog: Catalog) -> None:
        self.dump, self.columns, self.catalog = dump, columns, catalog
        self.classes = catalog.classes
        self.offsets = columns["offsets"]
        self.class_of = columns["class_of"]
        self.words = columns["words"]
        self.first_edge = columns["first_edge"]
        self.edges = columns["edges"]
        self._by_id = columns["by_id"]
        self.mirrored: dict[int, JavaClass] = dict(zip(catalog.class_nodes.tolist(), self.classes, strict=True))
        """The class that each class object stands for."""
        self.mirrored.pop(NO_NODE, None)
        self._slots_of_class: dict[int, tuple[list[tuple[Slot, int]], dict[str, tuple[Slot, int]]]] = {}
        self._thread_names: dict[int, str] = {}

    def __len__(self) -> int:
        return len(self.offsets)

    def select(self, wanted: Callable[[slice], Array]) -> Array:
        """The nodes for which `wanted` is true."""
        return np.concatenate([np.flatnonzero(wanted(batch)) + batch.start for batch in batches(len(self))])

    def instances(self, wanted: Callable[[JavaClass], bool]) -> Array:
        chosen = np.array([wanted(java_class) for java_class in self.classes])
        return self.select(lambda batch: chosen[self.class_of[batch]])

    def id(self, node: int) -> ObjectId:
        return ObjectId(self.dump.id(int(self.offsets[node]) + 1))

    def ids(self, nodes: Array | slice) -> Array:
        return self.dump.ids(self.offsets[nodes] + 1)

    def node(self, object_id: int) -> int:
        rank = bisect_left(self._by_id, _signed(object_id), key=lambda node: _signed(self.id(node)))
        found = object_id and rank < len(self._by_id) and self.id(self._by_id[rank]) == object_id
        return int(self._by_id[rank]) if found else NO_NODE

    def nodes(self, ids: Array) -> Array:
        if len(ids) * 1000 < len(self):
            return np.array([self.node(object_id) for object_id in ids.tolist()], np.int32)
        sorted_ids, wanted = self.ids(self._by_id).view(np.int64), ids.view(np.int64)
        ranks = np.minimum(np.searchsorted(sorted_ids, wanted), len(sorted_ids) - 1)
        return np.where((sorted_ids[ranks] == wanted) & (wanted != 0), self._by_id[ranks], NO_NODE)

    def java_class(self, node: int) -> JavaClass:
        return self.classes[self.class_of[node]]

    def class_name(self, node: int) -> str:
        return self.java_class(node).name

    def title(self, node: int) -> str:
        """The name of its class, or `class X` for a class object."""
        return f"class {self.mirrored[node].name}" if node in self.mirrored else self.class_name(node)

    def tag(self, node: int) -> int:
        return self.dump.bytes[self.offsets[node]]

    def shallow_bytes(self, node: int) -> int:
        return int(self.words[node]) * WORD

    def targets(self, node: int) -> list[int]:
        """What it refers to strongly."""
        edges = self.edges[self.first_edge[node] : self.first_edge[node + 1]]
        return edges[edges >= 0].tolist()

    def trace_serials(self, nodes: Array | slice) -> Array:
        return self.dump.numbers(self.offsets[nodes] + 1 + self.dump.id_size, 4)

    def _slots(self, node: int) -> tuple[list[tuple[Slot, int]], dict[str, tuple[Slot, int]]]:
        """An instance's fields with their widths: in order, and by name, where a superclass's wins."""
        position = int(self.class_of[node])
        if position not in self._slots_of_class:
            id_size = self.dump.id_size
            slots = [(slot, slot.type.size(id_size)) for slot in self.classes[position].slots(id_size)]
            self._slots_of_class[position] = slots, {each[0].name: each for each in slots}
        return self._slots_of_class[position]

    def _payload(self, node: int) -> bytes:
        if node == NO_NODE or self.tag(node) != HeapTag.INSTANCE_DUMP:
            return b""
        body = int(self.offsets[node]) + instance_header_size(self.dump.id_size)
        return self.dump.bytes[body : body + self.dump.number(body - 4, 4)]

    def fields(self, node: int) -> list[tuple[Slot, int]]:
        """The fields of an instance, with their bits."""
        payload = self._payload(node)
        present = ((slot, slot.offset + width) for slot, width in self._slots(node)[0])
        return [(slot, int.from_bytes(payload[slot.offset : end])) for slot, end in present if end <= len(payload)]

    def field(self, node: int, name: str) -> int:
        """The bits of a field, or 0 if there is none."""
        slot, width = self._slots(node)[1].get(name, (None, 0))
        return int.from_bytes(self._payload(node)[slot.offset : slot.offset + width]) if slot else 0

    def follow(self, node: int, name: str) -> int:
        """The node that a field refers to. It is among the first of the object's edges, so no search is needed."""
        target_id, start = self.field(node, name), int(self.first_edge[node])
        end = min(int(self.first_edge[node + 1]), start + len(self._slots(node)[0])) if target_id else start
        targets = (~edge if edge < 0 else edge for edge in self.edges[start:end].tolist())
        return next((target for target in targets if self.id(target) == target_id), NO_NODE)

    def field_column(self, nodes: Array, name: str) -> Array:
        """The bits of one field of many instances; 0 for those that lack it."""
        id_size, classes = self.dump.id_size, self.class_of[nodes]
        values = np.zeros(len(nodes), np.uint64)
        for position in np.flatnonzero(np.bincount(classes)):
            if slot := self.classes[position].slot(name, id_size):
                chosen = classes == position
                starts = self.offsets[nodes[chosen]] + instance_header_size(id_size) + slot.offset
                values[chosen] = self.dump.numbers(starts, slot.type.size(id_size))
        return values

    def elements(self, node: int) -> Array | None:
        """The values or ids in an array, as a view of the dump. None if the object is no array."""
        dump, offset = self.dump, int(self.offsets[node])
        length = dump.number(offset + 5 + dump.id_size, 4)
        if self.tag(node) == HeapTag.OBJECT_ARRAY_DUMP:
            return np.frombuffer(dump.bytes, f">u{dump.id_size}", length, offset + instance_header_size(dump.id_size))
        if self.tag(node) == HeapTag.PRIMITIVE_ARRAY_DUMP:
            body = offset + primitive_array_header_size(dump.id_size)
            return np.frombuffer(dump.bytes, f">{STRUCT_CODES[BasicType(dump.bytes[body - 1])]}", length, body)
        return None

    def text(self, node: int, limit: int = 200) -> str | None:
        """The first `limit` characters of a `String` or `char[]`. None for anything else."""
        if node == NO_NODE or self.class_name(node) not in ("java.lang.String", "char[]"):
            return None
        array = node if self.tag(node) == HeapTag.PRIMITIVE_ARRAY_DUMP else self.follow(node, "value")
        return self._decode(array, *(self.field(node, name) for name in _STRING_FIELDS), limit=limit)

    def texts(self, strings: Array, limit: int) -> Iterator[str | None]:
        arrays = self.nodes(self.field_column(strings, "value")).tolist()
        for row in zip(arrays, *(self.field_column(strings, name).tolist() for name in _STRING_FIELDS), strict=True):
            yield self._decode(*row, limit=limit)

    def _decode(self, array: int, coder: int, offset: int, count: int, *, limit: int) -> str | None:
        values = self.elements(array) if array != NO_NODE else None
        if values is None:
            return None
        if self._strings_share_arrays and (offset or count):
            values = values[offset : offset + count]
        if values.itemsize > 1:
            return values[:limit].tobytes().decode("utf-16-be", "replace")
        if coder:
            return values[: 2 * limit].tobytes().decode(self._utf16_order, "replace")
        return values[:limit].tobytes().decode("latin-1")

    @cached_property
    def _strings_share_arrays(self) -> bool:
        """They did until JDK 7."""
        return any(each.name == "java.lang.String" and each.slot("offset", 4) for each in self.classes)

    @cached_property
    def _utf16_order(self) -> str:
        """A `byte[]` holds UTF-16 in the order of the JVM's machine."""
        statics = (each.statics for each in self.classes if each.name == "java.lang.StringUTF16")
        big_endian = any(name == "HI_BYTE_SHIFT" and bits for each in statics for name, _, bits in each)
        return "utf-16-be" if big_endian else "utf-16-le"

    def thread_name(self, node: int) -> str:
        """Virtual threads seldom have one, and go by their number."""
        if node not in self._thread_names:
            name = self.text(self.follow(node, "name"))
            self._thread_names[node] = name or f"unnamed #{self.field(node, 'tid') or node}"
        return self._thread_names[node]


class Graph(Objects):
    def __init__(self, dump: DumpFile, columns: Columns, catalog: Catalog, scratch: Scratch) -> None:
        super().__init__(dump, columns, catalog)
        self.scratch = scratch
        self.reach = columns["reach"]
        self.dominator = columns["dominator"]
        self.retained = columns["retained"]
        self.parent = columns["parent"]
        """Each node's parent in the ownership tree: ROOT for a root, and NO_NODE for garbage."""
        self.order = columns["order"]
        """The strongly reachable nodes, parents first."""
        self.owned = columns["owned"]
        """The words in each node's subtree of the ownership tree."""
        self.threads: dict[int, JavaThread] = {thread.node: thread for thread in catalog.threads}
        self.live_bytes = int(catalog.reach_totals[0, 1]) * WORD

    def retained_bytes(self, node: int) -> int:
        return int(self.retained[node]) * WORD

    def share(self, size: int) -> float:
        """Of the strongly reachable bytes."""
        return round(size / max(self.live_bytes, 1), 4)

    @cached_property
    def plumbing(self) -> Array:
        """Whether each class only carries other objects."""
        return np.array([is_plumbing(java_class) for java_class in self.classes])

    @cached_property
    def kind_of(self) -> Array:
        """For each class, the first with the same entry in `kinds`."""
        first: dict[str, int] = {}
        return np.array([first.setdefault(name, at) for at, name in enumerate(self.kinds)], np.int32)

    @cached_property
    def kinds(self) -> list[str]:
        """Each class's name; a class that many loaders define, or a series of generated ones, is one kind of thing."""
        return family_names([java_class.name for java_class in self.classes])

    def release(self) -> None:
        self.columns.release()
        self.dump.release()
