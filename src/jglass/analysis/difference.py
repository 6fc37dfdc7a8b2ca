"""What grew between two dumps. Addresses change at every collection, so holders and classes are matched by name."""

from typing import TypeVar

from jglass.analysis.catalog import WORD
from jglass.analysis.histogram import histogram
from jglass.analysis.holders import HolderSearch
from jglass.analysis.paths import Paths
from jglass.analysis.results import ClassChange, Difference, HolderChange

Change = TypeVar("Change", HolderChange, ClassChange)


def _holders(paths: Paths) -> dict[str, tuple[str, int, int]]:
    graph = paths.graph
    holdings = HolderSearch(paths, graph.owned).holdings()
    graph.release()
    return {each.holder.name: (graph.kinds[each.element], each.weight * WORD, each.count) for each in holdings}


def _classes(paths: Paths) -> dict[str, tuple[int, int]]:
    return {row.class_name: (row.objects, row.shallow_bytes) for row in histogram(paths.graph, "class", False)}


def difference(before: Paths, after: Paths, limit: int) -> Difference:
    """The largest changes of either sign, with the most growth first."""
    old_holders, new_holders = _holders(before), _holders(after)
    holders = []
    for name in sorted(old_holders.keys() | new_holders.keys()):
        old_element, old_size, old_count = old_holders.get(name, ("", 0, 0))
        element, size, count = new_holders.get(name, (old_element, 0, 0))
        if size != old_size:
            holders.append(HolderChange(name, element, old_size, size, size - old_size, old_count, count))
    old_classes, new_classes = _classes(before), _classes(after)
    classes = []
    for name in sorted(old_classes.keys() | new_classes.keys()):
        (old_count, old_size), (count, size) = old_classes.get(name, (0, 0)), new_classes.get(name, (0, 0))
        if size != old_size:
            classes.append(ClassChange(name, old_count, count, size - old_size))
    return Difference(
        before.graph.live_bytes, after.graph.live_bytes, _largest(holders, limit), _largest(classes, limit)
    )


def _largest(changes: list[Change], limit: int) -> list[Change]:
    largest = sorted(changes, key=lambda change: -abs(change.growth_bytes))[:limit]
    return sorted(largest, key=lambda change: -change.growth_bytes)
