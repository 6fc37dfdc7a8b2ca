"""The dominator tree made small enough to draw: like objects under one dominator are one region.

A collection takes in its internals, and a linked structure its links. Every live object is in exactly one region, so
a region with all that is below it has the size that its objects retain.
"""

from typing import NamedTuple

import numpy as np

from jglass.analysis.catalog import ROOT, WORD
from jglass.analysis.paths import Paths
from jglass.analysis.results import Region, RegionKind
from jglass.hprof.file import Array
from jglass.hprof.kernel import inlined, kernel, wide
from jglass.hprof.model import JavaClass

_ABOVE, _KEY, _FIRST, _DEPTH, _OBJECTS, _WORDS = range(6)
"""A region's row. Its key is its objects' kind, or `~node` for one object that is shown by itself."""
_MOST_REGIONS = 1 << 17
_MOST_LISTED = 1000
_DEEPEST = 24
_PART_TO_STAND_ALONE = 50
_PART_FOR_A_ROOT_TO_STAND_ALONE = 2000


class _Rules(NamedTuple):
    """By class."""

    kind_of: Array
    plumbing: Array
    is_root_like: Array
    """Classes and threads, which have names of their own."""


@inlined
def _slot(table: Array, rows: Array, above: int, key: int) -> int:
    slot = ((above * 0x9E3779B1 + key) * 0x85EBCA6B >> 16) & (len(table) - 1)
    while table[slot] and (rows[table[slot], _ABOVE] != above or rows[table[slot], _KEY] != key):
        slot = (slot + 1) & (len(table) - 1)
    return slot


@kernel
def _group(columns: tuple[Array, ...], rules: _Rules, live: int, region_of: Array, table: Array, rows: Array) -> int:
    """Row 0 is the whole heap. `region_of` is `~region` below the point at which regions ran out."""
    order, dominator, class_of, words, retained = columns
    count = 1
    for node in order:
        region = wide(region_of[dominator[node]]) if dominator[node] >= 0 else 0
        if region >= 0:
            own, outer = class_of[node], class_of[rows[region, _FIRST]]
            if region and rules.plumbing[own] and rules.plumbing[outer]:
                pass
            elif region and rules.kind_of[own] == rules.kind_of[outer] and not rules.is_root_like[own]:
                rows[region, _OBJECTS] += 1
            else:
                part = _PART_FOR_A_ROOT_TO_STAND_ALONE if rules.is_root_like[own] else _PART_TO_STAND_ALONE
                key = ~wide(node) if wide(retained[node]) * part >= live else wide(rules.kind_of[own])
                slot = _slot(table, rows, region, key)
                room = len(rows) if key < 0 else len(rows) // 2
                if not table[slot] and count < room and rows[region, _DEPTH] < _DEEPEST:
                    rows[count, _ABOVE], rows[count, _KEY], rows[count, _FIRST] = region, key, node
                    rows[count, _DEPTH] = rows[region, _DEPTH] + 1
                    table[slot] = count
                    count += 1
                if table[slot]:
                    region = wide(table[slot])
                    rows[region, _OBJECTS] += 1
                else:
                    region = ~region
        region_of[node] = region
        rows[max(region, ~region), _WORDS] += wide(words[node])
    for region in range(count - 1, 0, -1):
        rows[rows[region, _ABOVE], _WORDS] += rows[region, _WORDS]
    return count


def retained_map(paths: Paths) -> Region:
    """The live heap, with its largest regions."""
    graph = paths.graph
    rules = _Rules(graph.kind_of, graph.plumbing, np.array(list(map(_is_root_like, graph.classes))))
    columns = graph.order, graph.dominator, graph.class_of, graph.words, graph.retained
    rows, table = np.zeros((_MOST_REGIONS, 6), np.int64), np.zeros(2 * _MOST_REGIONS, np.int32)
    count = _group(columns, rules, graph.live_bytes // WORD, graph.scratch.zeros(len(graph), np.int32), table, rows)
    graph.release()

    def describe(row: list[int]) -> Region:
        node, size = row[_FIRST], row[_WORDS] * WORD
        position, owner = graph.class_of[node], int(graph.parent[node])
        kind = _kind(paths, position, rules)
        if row[_KEY] >= 0 and row[_OBJECTS] > 1:
            return Region(graph.kinds[position], kind, row[_OBJECTS], size, None, [])
        name = graph.title(node) + (f' "{graph.thread_name(node)}"' if node in graph.threads else "")
        # To find an element's index would take a search through its array.
        is_named = owner != ROOT and not graph.java_class(owner).is_array
        reference = paths.reference(owner, node) if is_named else None
        return Region(name, kind, row[_OBJECTS], size, reference.label if reference else None, [])

    # A region is no larger than the one above it, and was made later, so this order has that one first.
    regions = {0: Region("", "root", len(graph.order), graph.live_bytes, None, [])}
    for index in (np.argsort(-rows[1:count, _WORDS], kind="stable")[:_MOST_LISTED] + 1).tolist():
        regions[index] = describe(rows[index].tolist())
        regions[rows[index, _ABOVE]].children.append(regions[index])
    return regions[0]


def _is_root_like(java_class: JavaClass) -> bool:
    return java_class.name == "java.lang.Class" or java_class.extends("java.lang.Thread")


def _kind(paths: Paths, position: int, rules: _Rules) -> RegionKind:
    java_class = paths.graph.classes[position]
    if rules.is_root_like[position]:
        return "root"
    if rules.plumbing[position]:
        return "collection"
    if java_class.is_array or java_class.name == "java.lang.String":
        return "data"
    return "application" if paths.application.owns(java_class.name) else "library"
