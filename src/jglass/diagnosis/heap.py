"""A full heap: the holder that grew, which need be neither the largest nor the one that allocated last."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from jglass.analysis.catalog import WORD, Reach
from jglass.analysis.results import Suspect
from jglass.diagnosis.ages import Growth
from jglass.diagnosis.calls import outermost_loop
from jglass.diagnosis.examination import MOST_GROWTH_IN_ONE_STEP, one_request, requested_class
from jglass.diagnosis.lifetimes import FEWEST_IN_A_PILE, judge_holder
from jglass.diagnosis.results import Failure, Finding, Judgement, finding
from jglass.diagnosis.scene import Candidate, Scene, by_weight
from jglass.gc.census import Sample
from jglass.hprof.file import Array

_SAMPLED_OBJECTS = 100_000
_LARGE_REQUEST = 1 / 8
_HUGE_REQUEST = 1 / 2
"""Parts of the heap."""
_LONGEST_PAUSE_IN_GROWTH = 0.25
"""A holder has stopped growing if it has rested for this part of the time for which it grew."""
_EMPTIED, _WORTH_EMPTYING = 0.1, 0.05
_A_MOMENT = 0.02
"""A part of the run."""
_RIVAL = 0.3
_MOST_OF_A_LINE = 0.6
_PARTS_OF_A_COLLECTION = 3
_FRAMES_THAT_RESIZE = 4


class _Growing(NamedTuple):
    candidate: Candidate
    site: int
    """The line that made most of it."""
    births: Array
    is_buffer: bool
    """It grows by replacing one array with a larger."""
    kept: float
    """Its share of all that was allocated while it grew."""

    @property
    def size(self) -> int:
        return self.candidate.suspect.retained_bytes + self.candidate.suspect.shared_bytes

    @property
    def rest(self) -> float:
        """The part of the run since it last grew."""
        return 1 - self.births.max()


class _Case(NamedTuple):
    holder: _Growing
    judgement: Judgement


def judge_heap(scene: Scene, history: list[Sample], old_start: int, failure: Failure | None) -> Judgement:
    """`failure` is None if memory has not run out."""
    resized = _array_being_resized(scene, failure) if failure else None
    if failure and resized is None and _is_one_request(scene, failure):
        return one_request(failure)
    growth = Growth(history)
    holders = list(_growing_holders(scene, growth, old_start, resized, failure))
    suspects = (each.candidate.suspect for each in holders)
    if failure and any(each.kind == "root" and each.allocated_at[:1] == [failure.line] for each in suspects):
        return one_request(failure)  # The VM itself holds an array of arrays that it has not finished.
    cases = [_Case(holder, _judge_growth(scene, growth, holder)) for holder in holders]
    cases = [case for case in cases if not _has_finished(scene, case, cases)]

    largest = max((case.holder.size for case in cases), default=0)
    if (finalizable := scene.suspects.awaiting_finalizers()) and finalizable.weight > largest:
        return _finalizers(finalizable)
    if not cases or (failure and largest < failure.request_bytes / 2):
        return _nothing_grew(scene, failure)
    # Work in progress is always the newest thing in the heap, but it is not the cause if a leak holds more.
    leaks = (case for case in cases if case.judgement.verdict == "leak" and case.holder.size >= cases[0].holder.size)
    first = next(leaks, cases[0]).judgement
    others = [
        judgement.suspects[0]
        for _, judgement in cases
        if judgement is not first
        and judgement.verdict == first.verdict
        and judgement.suspects[0].weight >= _RIVAL * first.suspects[0].weight
    ]
    return replace(first, suspects=[*first.suspects, *others])


def _growing_holders(
    scene: Scene, growth: Growth, old_start: int, resized: int | None, failure: Failure | None
) -> Iterator[_Growing]:
    nodes, sizes = _sample(scene, old_start, resized)
    sites = scene.site_numbers(nodes)
    births = growth.births(sites, sizes)
    if failure and resized is not None:
        births[nodes == resized] = 1
        sizes[nodes == resized] += failure.request_bytes
    is_fixed = cache(growth.is_fixed)
    for candidate in scene.holders(nodes, sizes, births, lambda node: is_fixed(scene.site_number(node))):
        held = np.isin(nodes, candidate.members, kind="table")
        if not held.any():
            continue
        site = by_weight(sites[held], sizes[held])[0]
        floor = growth.floor(site)
        has_risen = np.count_nonzero(np.diff(floor, prepend=0)) >= FEWEST_IN_A_PILE
        is_one_array = sizes[held].max() >= _MOST_OF_A_LINE * floor[-1]
        is_buffer = bool((nodes[held] == resized).any() or (has_risen and (is_one_array or failure is None)))
        kept = sizes[held].sum() / max((1 - np.quantile(births[held], 0.05)) * growth.allocated, 1)
        holder = _Growing(candidate, site, births[held], is_buffer, float(kept))
        if is_buffer or holder.rest <= _LONGEST_PAUSE_IN_GROWTH * np.ptp(holder.births) + _A_MOMENT:
            yield holder


def _judge_growth(scene: Scene, growth: Growth, holder: _Growing) -> Judgement:
    emptied_from = _emptied_from(growth.series(holder.site))
    judgement = judge_holder(scene, holder.candidate, holder.is_buffer, emptied_from, holder.kept)
    findings = [*_grew(scene, holder.site, growth.floor(holder.site)), *judgement.findings]
    return Judgement(judgement.verdict, findings, [_without_container(scene, growth, judgement.suspects[0])])


def _has_finished(scene: Scene, case: _Case, cases: list[_Case]) -> bool:
    """Whether it was filled in an earlier phase: another has grown since, and no running loop leads to its line."""
    holder = case.holder
    if holder.rest <= _A_MOMENT or holder.is_buffer:
        return False
    successors = [each for each in cases if np.quantile(each.holder.births, 0.25) > holder.births.max()]
    least = _LARGE_REQUEST * scene.graph.live_bytes
    if any(each.judgement.verdict == "leak" and each.holder.size >= least for each in successors):
        return True
    return bool(successors) and not scene.is_running(holder.site)


def _without_container(scene: Scene, growth: Growth, suspect: Suspect) -> Suspect:
    """The line that made the collection itself made nothing that accumulates."""
    site = scene.site_number(scene.graph.node(suspect.path[-1].id)) if suspect.path else 0
    if growth.objects(site) > _PARTS_OF_A_COLLECTION * suspect.collections:
        return suspect
    lines, container = suspect.allocated_at, scene.line_names([site])
    return replace(suspect, allocated_at=lines[:1] + [line for line in lines[1:] if line not in container])


def _is_one_request(scene: Scene, failure: Failure) -> bool:
    share = failure.request_bytes / failure.limit_bytes
    is_routine = any(map(outermost_loop, scene.stacks))
    return share >= (_HUGE_REQUEST if is_routine else _LARGE_REQUEST)


def _array_being_resized(scene: Scene, failure: Failure) -> int | None:
    """A smaller array of the class that was asked for, which the failing code holds or made."""
    graph, name = scene.graph, requested_class(failure)
    if not name.endswith("[]") or scene.failing is None:
        return None
    least, most = failure.request_bytes / MOST_GROWTH_IN_ONE_STEP / WORD, failure.request_bytes // WORD
    is_like = np.array([java_class.name == name for java_class in graph.classes])
    on_stack = [node for depth, node in graph.threads[scene.failing].locals if depth < _FRAMES_THAT_RESIZE]
    like = graph.select(lambda batch: (graph.words[batch] >= least) & is_like[graph.class_of[batch]])
    same_line = [number for number, site in scene.sites.items() if str(site) == failure.line]
    made_there = like[np.isin(scene.site_numbers(like), same_line)]
    for node in [*like[np.isin(like, on_stack)], *(made_there if len(made_there) == 1 else ())]:
        if graph.words[node] < most:
            return int(node)
    return None


def _sample(scene: Scene, old_start: int, wanted: int | None) -> tuple[Array, Array]:
    """Live objects, oldest address first, with the bytes that each stands for. A large one is always among them."""
    graph = scene.graph
    nodes, step = graph.order, 1
    if len(nodes) > _SAMPLED_OBJECTS:
        step, random = graph.live_bytes // WORD // _SAMPLED_OBJECTS, np.random.default_rng(0)
        nodes = graph.select(
            lambda at: random.integers(step, size=at.stop - at.start, dtype=np.uint32) < graph.words[at]
        )
        nodes = nodes[graph.reach[nodes] == Reach.STRONG]
        nodes = nodes if wanted is None else np.union1d(nodes, [wanted])
    sizes = np.maximum(graph.words[nodes], step).astype(np.int64) * WORD
    addresses = graph.ids(nodes)
    order = np.lexsort((addresses, addresses < old_start))
    return nodes[order], sizes[order]


def _emptied_from(series: Array) -> int:
    """The most that a line had live before it let go of nearly all of it; 0 if it never did."""
    peaks = np.maximum.accumulate(series)
    emptied = (series <= _EMPTIED * peaks) & (peaks >= _WORTH_EMPTYING * series[-1])
    return int(peaks[emptied].max(initial=0))


def _grew(scene: Scene, site: int, floor: Array) -> list[Finding]:
    rising = floor[floor > 0]
    if site not in scene.sites or len(rising) < 2 or rising[0] == rising[-1]:
        return []
    line, first, last = f"{scene.sites[site].file}:{scene.sites[site].line}", int(rising[0]), int(rising[-1])
    return [finding("grew", line=line, first_bytes=first, last_bytes=last, collections=len(rising))]


def _finalizers(suspect: Suspect) -> Judgement:
    named = replace(suspect, holder=f"{suspect.accumulates}.finalize (thread Finalizer)", threads=["Finalizer"])
    return Judgement("leak", [finding("finalizers", size_bytes=suspect.retained_bytes)], [named])


def _nothing_grew(scene: Scene, failure: Failure | None) -> Judgement:
    if failure is None:
        return Judgement("undetermined", [])
    evidence = finding("no-growth", live_bytes=scene.graph.live_bytes, request_bytes=failure.request_bytes)
    return replace(one_request(failure), findings=[evidence])
