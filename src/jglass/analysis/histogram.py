"""Objects and bytes by class, package or class loader."""

import numpy as np

from jglass.analysis.catalog import NO_NODE, WORD
from jglass.analysis.graph import Graph
from jglass.analysis.results import Grouping, HistogramRow, ObjectId
from jglass.hprof.model import JavaClass

BOOTSTRAP_LOADER = "<bootstrap loader>"


def _group_names(graph: Graph, by: Grouping) -> list[str]:
    if by == "class":
        return [java_class.name for java_class in graph.classes]
    if by == "package":
        return [_package(java_class) for java_class in graph.classes]
    loaders = {0: BOOTSTRAP_LOADER}
    for loader_id in {java_class.loader_id for java_class in graph.classes} - {0}:
        node = graph.node(loader_id)
        loaders[loader_id] = (
            f"{'<missing loader>' if node == NO_NODE else graph.class_name(node)} {ObjectId(loader_id)}"
        )
    return [loaders[java_class.loader_id] for java_class in graph.classes]


def _package(java_class: JavaClass) -> str:
    is_primitive = java_class.is_array and not java_class.loader_id
    return java_class.package or ("<primitive arrays>" if is_primitive else "<unnamed package>")


def histogram(graph: Graph, by: Grouping, retained: bool) -> list[HistogramRow]:
    """Counts garbage too, as the dump does. Classes of one name share a row. Most shallow bytes first."""
    groups: dict[str, int] = {}
    group_of = np.array([groups.setdefault(name, len(groups)) for name in _group_names(graph, by)], np.int32)
    totals = np.zeros((len(groups), 2), np.int64)
    np.add.at(totals, group_of, graph.catalog.class_totals)
    retained_bytes: list[int] | list[None] = [None] * len(groups)
    if retained:
        from jglass.analysis.dominators import retained_by_group  # Numba is slow to import

        sums, family = np.zeros_like(totals), graph.scratch.pairs(len(graph), np.int32)
        retained_by_group(graph.dominator, graph.retained, graph.reach, graph.class_of, group_of, family, sums)
        retained_bytes = (sums[:, 0] * WORD).tolist()
    rows = (
        HistogramRow(name, objects, words * WORD, size)
        for name, (objects, words), size in zip(groups, totals.tolist(), retained_bytes, strict=True)
        if objects
    )
    return sorted(rows, key=lambda row: (-row.shallow_bytes, row.class_name))
