"""The analyser's Python API. Each command is one method of `Heap`.

Methods import their modules when called, because Numba and DuckDB take longer to import than most answers take.
"""

import difflib
import gc
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from jglass.analysis import inspection
from jglass.analysis.catalog import NO_NODE, WORD, Reach
from jglass.analysis.explain import explain, summarise
from jglass.analysis.graph import Graph
from jglass.analysis.histogram import histogram
from jglass.analysis.index import load_graph
from jglass.analysis.origins import Application
from jglass.analysis.paths import Paths
from jglass.analysis.results import (
    Difference,
    Dominator,
    Duplicates,
    Explanation,
    Grouping,
    HistogramRow,
    Loaders,
    ObjectDetail,
    ObjectId,
    Progress,
    QueryResult,
    Region,
    RootPath,
    Site,
    Summary,
    Suspect,
    ThreadInfo,
)
from jglass.analysis.sites import Sites
from jglass.errors import JglassError
from jglass.hprof.file import Array
from jglass.hprof.model import JavaClass

if TYPE_CHECKING:
    from jglass.analysis.suspects import Suspects
    from jglass.analysis.tables import Tables

Ids = NDArray[np.uint64]


def open_dump(
    path: str | os.PathLike[str],
    *,
    keep_index: bool = True,
    application: Iterable[str] = (),
    progress: Progress | None = None,
) -> "Heap":
    """Opens an hprof file, plain or gzipped, and indexes it unless the cache has its index.

    With `keep_index` false nothing is left in the cache. `application` gives the prefixes of the class names that
    count as the application's own; by default that is all but the JDK's and well-known libraries'.
    """
    report = progress or (lambda stage, done: None)
    prefixes = (application,) if isinstance(application, str) else tuple(application)
    with _collector_paused():
        return Heap(load_graph(Path(path), keep_index, report), Application(prefixes), report)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Importing Numba and reading roots make many objects and no garbage, which Python would search again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Heap:
    """An indexed dump. Objects are named by their ids in it. Not for use by several threads at once."""

    def __init__(self, graph: Graph, application: Application, progress: Progress) -> None:
        self._graph, self._progress = graph, progress
        self._paths, self._sites = Paths(graph, application), Sites(graph, application)

    def summary(self) -> Summary:
        return summarise(self._graph)

    def explain(self, limit: int = 10, *, contents: bool = False) -> Explanation:
        """What filled the heap. It has no contents of strings or arrays, bar threads' names, unless `contents`."""
        self._progress("Finding holders", 0)
        suspects = self._suspects.largest(limit, contents)
        if finalizable := self._suspects.awaiting_finalizers():
            suspects = sorted([*suspects, finalizable], key=lambda suspect: -suspect.weight)[:limit]
        return explain(self._paths, suspects)

    def histogram(self, by: Grouping = "class", *, retained: bool = True) -> list[HistogramRow]:
        return histogram(self._graph, by, retained)

    def dominators(self, object_id: int | None = None, *, depth: int = 3, limit: int = 10) -> list[Dominator]:
        """The objects that retain most: at the top of the dominator tree, or below the given object."""
        top = NO_NODE if object_id is None else self._node(object_id)
        return inspection.dominator_tree(self._paths, top, depth, limit)

    def retained_map(self) -> Region:
        """The whole dominator tree, with like objects taken together, as a report draws it."""
        from jglass.analysis.regions import retained_map

        self._progress("Mapping retained memory", 0)
        return retained_map(self._paths)

    def path(self, object_id: int, *, fold: bool = True) -> RootPath:
        """The chain from a GC root. It is strong if any is, and starts at a field if any does."""
        return inspection.root_path(self._paths, self._node(object_id), fold)

    def object(self, object_id: int, limit: int = 20) -> ObjectDetail:
        """One object's fields and referrers. `limit` bounds the elements and referrers listed."""
        node = self._node(object_id)
        return inspection.describe_object(self._paths, node, self._sites.of(node), limit)

    def threads(self, limit: int = 100) -> list[ThreadInfo]:
        """A thread that ran out of memory, then those that retain most; at most `limit` with any one stack."""
        return inspection.describe_threads(self._graph, limit)

    def loaders(self, limit: int = 20) -> Loaders:
        from jglass.analysis.loaders import describe_loaders

        return describe_loaders(self._paths, limit)

    def duplicates(self, limit: int = 10) -> Duplicates:
        from jglass.analysis.duplicates import find_duplicates

        self._progress("Comparing contents", 0)
        return find_duplicates(self._graph, limit)

    def diff(self, later: "Heap", limit: int = 10) -> Difference:
        from jglass.analysis.difference import difference

        return difference(self._paths, later._paths, limit)

    def sql(self, query: str, parameters: Sequence[Any] = ()) -> QueryResult:
        return self._tables.query(query, parameters)

    def export(self, folder: str | os.PathLike[str], *, contents: bool = False) -> list[Path]:
        """Writes a Parquet file for each table; for `fields` and `strings` only if `contents`."""
        from jglass.analysis.tables import TABLES

        names = [name for name in TABLES if contents or name not in ("fields", "strings")]
        return self._tables.export(Path(folder), names)

    # Sets of objects, and the questions that can be put about any set.

    def find(self, target: str) -> ObjectId:
        """The object meant by `0x` and an id, by `Class.staticField`, or by a class's name (its largest instance)."""
        graph = self._graph
        if target.lower().startswith("0x"):
            try:
                return graph.id(self._node(int(target, 16)))
            except ValueError:
                raise JglassError(f"{target} is not a hexadecimal id") from None
        names = sorted({java_class.name for java_class in graph.classes})
        target = _with_package(target, names)
        instances = graph.instances(lambda java_class: java_class.name == target)
        live = instances[graph.reach[instances] == Reach.STRONG]
        if len(instances):
            return graph.id(inspection.heaviest(graph, live if len(live) else instances, 1)[0])
        owner, _, field = target.rpartition(".")
        for node, java_class in graph.mirrored.items():
            if target in (java_class.name, f"class {java_class.name}"):
                return graph.id(node)
            for static in java_class.statics if java_class.name == owner else ():
                if static.name == field:
                    if static.type.name != "OBJECT" or not static.bits:
                        raise JglassError(f"{target} refers to no object; see `jglass object DUMP 'class {owner}'`")
                    return ObjectId(static.bits)
        close = [name for name in names if name.endswith((f".{target}", f"${target}"))]
        close = close or difflib.get_close_matches(target, names, 3)
        hint = f"; did you mean {' or '.join(close[:3])}?" if close else ""
        raise JglassError(f"the dump has no class or static field named {target}{hint}")

    def instances(self, class_name: str, *, subclasses: bool = False) -> Ids:
        """The strongly reachable instances of every class of that name."""

        def wanted(java_class: JavaClass) -> bool:
            return java_class.extends(class_name) if subclasses else java_class.name == class_name

        return self._live_ids(self._graph.instances(wanted))

    def allocated_at(self, sites: Iterable[int | str]) -> Ids:
        """The strongly reachable objects from any of `sites`: stack trace serials, or frames as `sites` gives them."""
        return self._live_ids(self._sites.nodes(sites))

    def sites(self, ids: Iterable[int] | None = None) -> list[Site]:
        """Where the given objects, or all strongly reachable ones, were allocated. Most bytes first."""
        return self._sites.tally(self._graph.order if ids is None else self._nodes(ids))

    def field_values(self, ids: Iterable[int], name: str) -> Ids:
        """The raw bits of one field of each object, which for a reference are an id; 0 where there is no such field."""
        return self._graph.field_column(self._nodes(ids), name)

    def holders_of(self, ids: Iterable[int], weights: Iterable[int] | None = None, limit: int = 10) -> list[Suspect]:
        """The holders of any set of objects, ranked by the objects' `weights` (by default their shallow bytes).

        `accumulates`, `objects` and `allocated_at` describe the given objects only. Those that are not strongly
        reachable have no holder.
        """
        graph, nodes = self._graph, self._nodes(ids)
        amounts = graph.words[nodes].astype(np.int64) * WORD if weights is None else _array(weights, np.int64)
        if len(amounts) != len(nodes) or (amounts < 0).any():
            raise ValueError("each object needs one weight, and none may be negative")
        return self._suspects.holding(nodes, amounts, limit)

    def _live_ids(self, nodes: Array) -> Ids:
        return self._graph.ids(nodes[self._graph.reach[nodes] == Reach.STRONG])

    def _node(self, object_id: int) -> int:
        return int(self._nodes([object_id])[0])

    def _nodes(self, ids: Iterable[int]) -> Array:
        try:
            wanted = _array(ids, np.uint64)
        except OverflowError:
            raise JglassError("an object's id is a number of at most 64 bits") from None
        nodes = self._graph.nodes(wanted)
        if len(missing := wanted[nodes == NO_NODE]):
            raise JglassError(f"the dump has no object {ObjectId(missing[0])}")
        return nodes

    @cached_property
    def _suspects(self) -> "Suspects":
        from jglass.analysis.suspects import Suspects

        return Suspects(self._paths, self._sites)

    @cached_property
    def _tables(self) -> "Tables":
        from jglass.analysis.tables import Tables

        return Tables(self._graph, self._sites, self._progress)


def _array(values: Iterable[int], dtype: type) -> Array:
    return values.astype(dtype) if isinstance(values, np.ndarray) else np.fromiter(values, dtype)


def _with_package(target: str, class_names: list[str]) -> str:
    """`System.out` is `java.lang.System.out`, unless a class has that very name or several could be meant."""
    parts = re.fullmatch(r"(class )?([^.]+)(\.[^.]+)?", target)
    if not parts or parts[2] in class_names or target.removeprefix("class ") in class_names:
        return target
    meant = [name for name in class_names if name.endswith(f".{parts[2]}")]
    return f"{parts[1] or ''}{meant[0]}{parts[3] or ''}" if len(meant) == 1 else target
