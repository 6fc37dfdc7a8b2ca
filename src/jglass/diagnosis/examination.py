"""Chooses how an area is examined. `examine` runs in a snapshot, which it is free to change."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from jglass.diagnosis.results import Area, Failure, Judgement, finding, suspect_without_chain
from jglass.vm.machine import Machine

if TYPE_CHECKING:
    from jglass.diagnosis.scene import Scene

MOST_GROWTH_IN_ONE_STEP = 2.6
"""A buffer that grows asks for up to this many times its size. A larger request is for something new."""


def judge_at_sight(failure: Failure) -> Judgement | None:
    """What needs no look at the heap."""
    if failure.is_injected:
        return Judgement("undetermined", [finding("injected")])
    if failure.request_bytes > MOST_GROWTH_IN_ONE_STEP * failure.used_bytes and failure.area in ("heap", "direct"):
        return one_request(failure)
    return None


def one_request(failure: Failure) -> Judgement:
    evidence = finding("one-request", request_bytes=failure.request_bytes, limit_bytes=failure.limit_bytes)
    holder = method_of(failure.line) if failure.line else f"thread {failure.thread}"
    lines = [failure.line] if failure.line else []
    suspect = suspect_without_chain(holder, requested_class(failure), 1, failure.request_bytes, lines)
    return Judgement("overflow", [evidence], [replace(suspect, threads=[failure.thread])])


def requested_class(failure: Failure) -> str:
    return re.sub(r"\[\d+\]", "[]", failure.request)


def method_of(line: str) -> str:
    return line.partition("(")[0]


def examine(machine: Machine, area: Area, failure: Failure | None, compiling: Callable[[], None]) -> Judgement:
    from jglass.analysis.regions import retained_map
    from jglass.diagnosis.scene import open_scene

    scene = open_scene(machine, compiling)
    judgement = _judge(scene, machine, area, failure)
    is_drawn = any(path.lower().endswith(".html") for path in machine.options.reports)
    return replace(judgement, retained=retained_map(scene.paths)) if is_drawn else judgement


def _judge(scene: "Scene", machine: Machine, area: Area, failure: Failure | None) -> Judgement:
    if area == "heap":
        from jglass.diagnosis.heap import judge_heap

        return judge_heap(scene, machine.collector.census.history, machine.heap.old.start, failure)
    if area == "threads":
        from jglass.diagnosis.threads import judge_threads

        return judge_threads(scene)
    if area == "direct":
        from jglass.diagnosis.direct import judge_direct

        return judge_direct(scene, machine.direct_memory.blocks, failure)
    from jglass.diagnosis.classes import judge_classes

    return judge_classes(scene, machine.method_area.classes, machine.heap.permanent, failure)
