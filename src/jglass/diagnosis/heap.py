"""A full heap: the holder that grew, which need be neither the largest nor the one that allocated last."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from jglass.analysis.catalog import WORD
from jglass.analysis.results import Suspect
from jglass.diagnosis.ages import Growth
from jglass.diagnosis.examination import MOST_GROWTH_IN_ONE_STEP, one_request, requested_class
from jglass.diagnosis.lifetimes import FEWEST_IN_A_PILE, is_looping, judge_holder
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
_RIVAL = 0.3
_FRAMES_THAT_RESIZE = 4


class _Case(NamedTuple):
    judgement: Judgement
    size: int
    weight: int


def judge_heap(scene: Scene, history: list[Sample], old_start: int, failure: Failure | None) -> Judgement:
    """`failure` is None if memory has not run out."""
    growth = Growth(history)
    resized = _array_being_resized(scene, failure) if failure else None
    if failure and resized is None and _is_one_request(scene, failure):
        return one_request(failure)

    nodes, sizes = _sample(scene, old_start, resized)
    sites = scene.site_numbers(nodes)
    births = growth.births(sites, sizes)
    if failure and resized is not None:
        births[nodes == resized] = 1
        sizes[nodes == resized] += failure.request_bytes

    cases = []
    for candidate in scene.holders(nodes, sizes, births):
        held = np.isin(nodes, candidate.members, kind="table")
        site = by_weight(sites[held], sizes[held])[0]
        series, floor = growth.series(site), growth.floor(site)
        rises = int(np.count_nonzero(np.diff(floor, prepend=0)))
        is_buffer = bool((nodes[held] == resized).any()) or (failure is None and rises >= FEWEST_IN_A_PILE)
        rest = 1 - births[held].max()
        if not is_buffer and rest > _LONGEST_PAUSE_IN_GROWTH * np.ptp(births[held]) + 0.02:
            continue
        if failure and candidate.suspect.kind == "root" and candidate.suspect.allocated_at[:1] == [failure.line]:
            return one_request(failure)  # The VM itself holds an array of arrays that it has not finished.
        kept = sizes[held].sum() / max((1 - np.quantile(births[held], 0.05)) * history[-1].bytes_allocated, 1)
        judgement = judge_holder(scene, candidate, is_buffer, _emptied_from(series), float(kept))
        findings = [*_grew(scene, site, floor), *judgement.findings]
        cases.append(_Case(replace(judgement, findings=findings), _size(candidate), candidate.suspect.weight))

    if (finalizable := scene.suspects.awaiting_finalizers()) and all(finalizable.weight > case.size for case in cases):
        return _finalizers(finalizable)
    if not cases or (failure and max(case.size for case in cases) < failure.request_bytes / 2):
        return _nothing_grew(scene, failure)
    # Work in progress is always the newest thing in the heap, but it is not the cause if a leak holds more.
    first = next((case for case in cases if case.judgement.verdict == "leak" and case.size >= cases[0].size), cases[0])
    others = [
        case.judgement.suspects[0]
        for case in cases
        if case is not first
        and case.judgement.verdict == first.judgement.verdict
        and case.weight >= _RIVAL * first.weight
    ]
    return replace(first.judgement, suspects=[*first.judgement.suspects, *others])


def _size(candidate: Candidate) -> int:
    return candidate.suspect.retained_bytes + candidate.suspect.shared_bytes


def _is_one_request(scene: Scene, failure: Failure) -> bool:
    share = failure.request_bytes / failure.limit_bytes
    is_routine = scene.failing is not None and is_looping(scene.threads[scene.failing].places)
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
    nodes = graph.order
    sizes = graph.words[nodes].astype(np.int64) * WORD
    if len(nodes) > _SAMPLED_OBJECTS:
        step = graph.live_bytes // _SAMPLED_OBJECTS
        chosen = (np.random.default_rng(0).random(len(nodes), np.float32) * step < sizes) | (nodes == wanted)
        nodes, sizes = nodes[chosen], np.maximum(sizes[chosen], step)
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
    line, first, last = str(scene.sites[site]), int(rising[0]), int(rising[-1])
    return [finding("grew", line=line, first_bytes=first, last_bytes=last, collections=len(rising))]


def _finalizers(suspect: Suspect) -> Judgement:
    named = replace(suspect, holder=f"{suspect.accumulates}.finalize (thread Finalizer)", threads=["Finalizer"])
    return Judgement("leak", [finding("finalizers", size_bytes=suspect.retained_bytes)], [named])


def _nothing_grew(scene: Scene, failure: Failure | None) -> Judgement:
    if failure is None:
        return Judgement("undetermined", [])
    evidence = finding("no-growth", live_bytes=scene.graph.live_bytes, request_bytes=failure.request_bytes)
    return replace(one_request(failure), findings=[evidence])
