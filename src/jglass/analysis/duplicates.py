"""Memory wasted on equal strings, equal arrays and empty collections, among the strongly reachable objects."""

from collections.abc import Callable

import numpy as np

from jglass.analysis.catalog import NO_NODE, WORD, Reach
from jglass.analysis.graph import Graph
from jglass.analysis.inspection import preview
from jglass.analysis.results import Duplicates, Waste
from jglass.hprof.file import Array
from jglass.hprof.format import PRIMITIVE_TYPES, HeapTag
from jglass.hprof.kernel import i8, inlined, kernel, u4, wide
from jglass.hprof.model import JavaClass

_SIZE_FIELDS = {
    "java.util.ArrayList": "size",
    "java.util.HashMap": "size",
    "java.util.Hashtable": "count",
    "java.util.IdentityHashMap": "size",
    "java.util.LinkedList": "size",
    "java.util.PriorityQueue": "size",
    "java.util.TreeMap": "size",
    "java.util.Vector": "elementCount",
    "java.util.WeakHashMap": "size",
    "java.util.concurrent.ArrayBlockingQueue": "count",
}
_ARRAY_NAMES = {f"{kind.name.lower()}[]" for kind in PRIMITIVE_TYPES}


@inlined
def _mix(digest: int, value: int) -> int:
    digest = (digest ^ value) * 0x2545F4914F6CDD1D
    return digest ^ ((digest >> 29) & 0x7FFFFFFFF)


@kernel
def _digest_arrays(data: Array, id_size: int, offsets: Array, digests: Array) -> None:
    for at in range(len(offsets)):
        start = offsets[at] + 10 + id_size
        element = wide(data[start - 1])
        length = u4(data, start - 5)
        end = start + (length << (element & 3))
        digest = _mix(_mix(1, element), length)
        for position in range(start, end - 7, 8):
            digest = _mix(digest, i8(data, position))
        for position in range(end - (end - start) % 8, end):
            digest = _mix(digest, wide(data[position]))
        digests[at] = digest


def _digests(graph: Graph, arrays: Array) -> Array:
    """64 bits for the type, length and contents of each primitive array."""
    digests = np.empty(len(arrays), np.int64)
    _digest_arrays(graph.dump.data, graph.dump.id_size, graph.offsets[arrays], digests)
    graph.release()
    return digests


def _is_primitive_array(graph: Graph, nodes: Array) -> Array:
    return (nodes != NO_NODE) & (graph.dump.data[graph.offsets[nodes]] == HeapTag.PRIMITIVE_ARRAY_DUMP)


def _live(graph: Graph, wanted: Callable[[JavaClass], bool]) -> Array:
    nodes = graph.instances(wanted)
    return nodes[graph.reach[nodes] == Reach.STRONG]


def _repeated(graph: Graph, nodes: Array, keys: Array, words: Array, limit: int) -> tuple[list[Waste], int]:
    """Of the nodes with equal keys, all but the largest are waste."""
    if not len(nodes):
        return [], 0
    order = np.argsort(keys)
    keys, words = keys[order], words[order]
    starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    wasted = (np.add.reduceat(words, starts) - np.maximum.reduceat(words, starts)) * WORD
    copies = np.diff(starts, append=len(keys))
    groups = np.flatnonzero(wasted)
    rows = []
    for group in groups[np.argsort(-wasted[groups], kind="stable")[:limit]]:
        node = int(nodes[order[starts[group]]])
        contents = preview(graph, node)
        rows.append(Waste(graph.class_name(node), int(copies[group]), int(wasted[group]), graph.id(node), contents))
    return rows, int(wasted.sum())


def _empty_collections(graph: Graph, limit: int) -> tuple[list[Waste], int]:
    rows = []
    for base, size_field in _SIZE_FIELDS.items():
        # Since JDK 9 a Properties keeps its entries in a map of its own, and leaves its inherited count at zero.
        nodes = _live(graph, lambda each: each.extends(base) and not each.extends("java.util.Properties"))  # noqa: B023
        nodes = nodes[graph.field_column(nodes, size_field) == 0]
        names = graph.kind_of[graph.class_of[nodes]]
        for name in np.unique(names):
            like = nodes[names == name]
            size = int(graph.retained[like].sum(dtype=np.int64)) * WORD
            rows.append(Waste(graph.classes[name].name, len(like), size, graph.id(like[0])))
    rows.sort(key=lambda row: -row.wasted_bytes)
    return rows[:limit], sum(row.wasted_bytes for row in rows)


def find_duplicates(graph: Graph, limit: int) -> Duplicates:
    strings = _live(graph, lambda java_class: java_class.name == "java.lang.String")
    values = graph.nodes(graph.field_column(strings, "value"))
    has_value = _is_primitive_array(graph, values)
    strings, values = strings[has_value], values[has_value]
    keys = _digests(graph, values)
    for name, shift in (("coder", 0), ("offset", 1), ("count", 32)):
        keys += graph.field_column(strings, name).view(np.int64) << shift
    words = graph.words[strings].astype(np.int64)
    first_users = np.unique(values, return_index=True)[1]  # strings may already share their array
    words[first_users] += graph.words[values[first_users]]
    string_rows, string_waste = _repeated(graph, strings, keys, words, limit)

    arrays = _live(graph, lambda java_class: java_class.name in _ARRAY_NAMES)
    arrays = arrays[_is_primitive_array(graph, arrays) & ~np.isin(arrays, values)]
    array_rows, array_waste = _repeated(
        graph, arrays, _digests(graph, arrays), graph.words[arrays].astype(np.int64), limit
    )
    empty_rows, empty_waste = _empty_collections(graph, limit)
    totals = {"strings": string_waste, "arrays": array_waste, "empty_collections": empty_waste}
    return Duplicates(string_rows, array_rows, empty_rows, totals)
