"""The stopped program as the analyser sees it, joined to what only the VM knows: its threads' code and its lines."""

import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numba.core import event

from jglass.analysis.catalog import WORD
from jglass.analysis.elements import MANY
from jglass.analysis.graph import Graph
from jglass.analysis.holders import IsFixed
from jglass.analysis.index import load_graph
from jglass.analysis.origins import Application
from jglass.analysis.paths import Paths
from jglass.analysis.results import Suspect
from jglass.analysis.sites import Sites
from jglass.analysis.suspects import Suspects
from jglass.areas.classes import Class
from jglass.areas.sites import Site
from jglass.cachedir import cache_folder
from jglass.diagnosis.calls import is_own, outermost_loop
from jglass.diagnosis.places import Place, places_of
from jglass.diagnosis.uses import Program
from jglass.gc.events import Kind
from jglass.hprof.file import Array
from jglass.hprof.writer import EMPTY_TRACE
from jglass.natives.heap_dump import HeapDumper
from jglass.threads.thread import JavaThread
from jglass.vm.machine import Machine

_RECENT = 0.15
"""What was born this part of the run ago counts for 1/e of what was born just now."""
_MOST_CANDIDATES = 4
_MOST_STACKS = 16
_ELEMENTS_SAMPLED = 1000


class StoppedThread(NamedTuple):
    thread: JavaThread
    places: list[Place]
    """Innermost first, numbered as the dump numbers its frames."""
    seconds_to_wait: float | None
    """None if it waits for no time."""


class Candidate(NamedTuple):
    suspect: Suspect
    members: Array
    """Every node that the holder holds."""


@dataclass(frozen=True)
class _OwnClasses(Application):
    """The VM knows where each class came from, so it need not guess from names."""

    names: frozenset[str] = frozenset()

    def owns(self, class_name: str) -> bool:
        return class_name in self.names


class Scene:
    def __init__(
        self,
        graph: Graph,
        threads: list[StoppedThread],
        classes: list[Class],
        sites: dict[int, Site],
        running: JavaThread,
    ) -> None:
        application = _OwnClasses(names=frozenset(each.java_name for each in classes if each.is_application))
        self.graph, self.paths, self.sites = graph, Paths(graph, application), sites
        self.lines = Sites(graph, application)
        self.suspects = Suspects(self.paths, self.lines)
        self.threads = {graph.node(each.thread.object.address): each for each in threads}
        """By node, in the order in which they started."""
        self.failing = next((node for node, each in self.threads.items() if each.thread is running), None)
        self._classes = {each.mirror.address: each for each in classes if each.mirror.reference}
        self.program = Program(self._classes.values())
        distinct = dict.fromkeys(
            tuple(each.places) for each in sorted(threads, key=lambda each: each.thread is not running)
        )
        self.stacks = [list(places) for places in distinct if any(map(is_own, places))][:_MOST_STACKS]
        """The different ones that have frames of the application's, the failing thread's first."""

    def klass(self, node: int) -> Class | None:
        return self._classes.get(self.graph.java_class(node).id)

    def class_named(self, name: str) -> Class | None:
        return next((each for each in self._classes.values() if each.java_name == name), None)

    def is_instance(self, node: int, class_name: str) -> bool:
        klass = self.klass(node)
        return klass is not None and any(each.name == class_name for each in klass.supertypes)

    def is_own_field(self, suspect: Suspect) -> bool:
        is_field = suspect.kind in ("static", "field", "thread-local")
        return is_field and self.paths.application.owns(suspect.holder.rpartition(".")[0])

    def site_numbers(self, nodes: Array) -> Array:
        return np.maximum(self.graph.trace_serials(nodes).astype(np.int64) - EMPTY_TRACE, 0)

    def site_number(self, node: int) -> int:
        return int(self.site_numbers(np.array([node]))[0])

    def site(self, node: int) -> Site | None:
        return self.sites.get(self.site_number(node))

    def line_names(self, numbers: Iterable[int]) -> list[str]:
        return list(dict.fromkeys(str(self.sites[number]) for number in numbers if number in self.sites))

    def element_sites(self, collection: int) -> list[int]:
        """Where the things in it were made, commonest first."""
        sites = self.site_numbers(self.paths.elements.of(collection)[1][:_ELEMENTS_SAMPLED])
        return by_weight(sites, np.ones(len(sites)))

    def can_run(self, lines: list[str], places: set[Place]) -> bool:
        """Whether any of these allocating lines is among the places."""
        methods = {site[:3] for site in self.sites.values() if str(site) in lines}
        near = (
            each
            for each in places
            if (each.method.klass.java_name, each.method.name, each.method.descriptor) in methods
        )
        return any(str(place) in lines for place in near)

    def is_running(self, site: int) -> bool:
        """Whether a loop that some thread is in leads to the line."""
        loops = filter(None, map(outermost_loop, self.stacks))
        return any(self.can_run(self.line_names([site]), self.program.reach(loop.body)) for loop in loops)

    def latest_phase(self, groups: list[Array], sites: Array) -> int:
        """Which group of positions in `sites` is the cause: the first, unless it was made in an earlier phase."""
        for at, group in enumerate(groups):
            is_later = len(group) >= MANY and group.min() > groups[0].max()
            if is_later and self.is_running(sites[group.max()]) and not self.is_running(sites[groups[0].max()]):
                return at
        return 0

    def holders(self, nodes: Array, sizes: Array, births: Array, is_fixed: IsFixed | None = None) -> list[Candidate]:
        """Ranked by how many of the bytes they took in lately. A birth is from 0, the start, to 1, now."""
        weights = np.ceil(recent(sizes, births) / WORD).astype(np.int64)
        return [Candidate(*each) for each in self.suspects.ranked_by(nodes, weights, _MOST_CANDIDATES, is_fixed)]


def recent(sizes: Array, births: Array) -> Array:
    return sizes * np.exp((births - 1) / _RECENT)


def births_in_order(sizes: Array) -> Array:
    """For an area whose contents the VM keeps oldest first."""
    return np.cumsum(sizes) / max(int(sizes.sum()), 1)


def in_area(suspect: Suspect, accumulates: str, objects: int, size: int, total: int, lines: list[str]) -> Suspect:
    """A holder in the heap, described by what it keeps in another area."""
    sized = replace(suspect, retained_bytes=size, shared_bytes=0, share=round(size / max(total, 1), 4))
    return replace(sized, accumulates=accumulates, objects=objects, allocated_at=lines)


def by_weight(keys: Array, weights: Array) -> list[int]:
    """The distinct keys, heaviest first."""
    distinct, inverse = np.unique(keys, return_inverse=True)
    return distinct[np.argsort(-np.bincount(inverse, weights), kind="stable")].tolist()


class _FirstCompilation(event.Listener):
    def __init__(self, announce: Callable[[], None]) -> None:
        self._announcements = [announce]

    def on_start(self, event: Any) -> None:
        if self._announcements:
            self._announcements.pop()()

    def on_end(self, event: Any) -> None:
        pass


def open_scene(machine: Machine, compiling: Callable[[], None]) -> Scene:
    event.register("numba:compile", _FirstCompilation(compiling))
    collector = machine.collector
    latest = collector.census.latest
    if not latest or latest.collection.kind is not Kind.FULL or latest.bytes_allocated != collector.bytes_allocated:
        collector.collect("Diagnosis")
    # The file never has a name, so nobody else can open it, and it goes however this process ends.
    with tempfile.TemporaryFile(dir=cache_folder("indexes")) as file:
        machine.natives.part(HeapDumper).write(file)
        file.flush()
        graph = load_graph(Path(f"/proc/self/fd/{file.fileno()}"), False, lambda stage, done: None)
    now = machine.scheduler.clock.peek()
    threads = [
        StoppedThread(
            thread,
            places_of(machine.walker.frames(thread.stack.record.frame)),
            None if thread.deadline is None else (thread.deadline - now) / 1e9,
        )
        for thread in machine.threads.alive()
    ]
    return Scene(graph, threads, machine.method_area.classes, machine.sites.by_number, machine.scheduler.current)
