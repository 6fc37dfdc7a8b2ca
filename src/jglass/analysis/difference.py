"""What grew between two dumps. Addresses change at every collection, so holders and classes are matched by name."""

from dataclasses import replace
from typing import NamedTuple, TypeVar

from jglass.analysis.catalog import NO_NODE, WORD
from jglass.analysis.histogram import histogram
from jglass.analysis.holders import HolderSearch
from jglass.analysis.paths import Paths
from jglass.analysis.results import ClassChange, Difference, HolderChange

Change = TypeVar("Change", HolderChange, ClassChange)


class _Held(NamedTuple):
    element: str = ""
    size: int = 0
    objects: int = 0
    node: int = NO_NODE


def _holders(paths: Paths) -> dict[str, _Held]:
    graph = paths.graph
    holdings = HolderSearch(paths, graph.owned).holdings()
    graph.release()
    return {
        each.holder.name: _Held(graph.kinds[each.element], each.weight * WORD, each.count, each.piles[0].node)
        for each in holdings
    }


def _classes(paths: Paths) -> dict[str, tuple[int, int]]:
    return {row.class_name: (row.objects, row.shallow_bytes) for row in histogram(paths.graph, "class", False)}


def difference(before: Paths, after: Paths, limit: int) -> Difference:
    """The largest changes of either sign, with the most growth first."""
    old_holders, new_holders = _holders(before), _holders(after)
    holders = []
    for name in sorted(old_holders.keys() | new_holders.keys()):
        old, new = old_holders.get(name, _Held()), new_holders.get(name, _Held())
        if growth := new.size - old.size:
            element = new.element or old.element
            holders.append(HolderChange(name, element, old.size, new.size, growth, old.objects, new.objects, []))
    holders = [
        replace(change, path=after.steps(after.chain(new_holders[change.holder].node)))
        if change.bytes_after
        else change
        for change in _largest(holders, limit)
    ]
    old_classes, new_classes = _classes(before), _classes(after)
    classes = []
    for name in sorted(old_classes.keys() | new_classes.keys()):
        (old_count, old_size), (count, size) = old_classes.get(name, (0, 0)), new_classes.get(name, (0, 0))
        if size != old_size:
            classes.append(ClassChange(name, old_count, count, size - old_size))
    return Difference(before.graph.live_bytes, after.graph.live_bytes, holders, _largest(classes, limit))


def _largest(changes: list[Change], limit: int) -> list[Change]:
    largest = sorted(changes, key=lambda change: -abs(change.growth_bytes))[:limit]
    return sorted(largest, key=lambda change: -change.growth_bytes)
