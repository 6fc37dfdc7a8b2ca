"""`--fail-on-leak`: finds steady growth in a run that has memory to spare.

Such a run may never collect, so this collects fully at checkpoints, which come further apart as the run goes on.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from jglass.diagnosis.examination import examine
from jglass.diagnosis.results import Area, Diagnosis, Finding, finding
from jglass.diagnosis.snapshot import Snapshot
from jglass.options import KB
from jglass.vm.machine import Machine

if TYPE_CHECKING:
    from jglass.diagnosis.incidents import Audience

_SHORTEST_STEP = 64 * KB
_STEPS_IN_THE_PAST = 16
_STEPS_IN_THE_LIVE_HEAP = 16
_LEAST_GROWTH: dict[Area, int] = {"threads": 8, "direct": 256 * KB, "method-area": 256 * KB, "heap": 256 * KB}
"""In threads or bytes. The heap comes last, since a leak in another area takes some heap too."""
_SHORTEST_GROWTH = 0.25
"""The part of the run for which something must have grown."""
_PERIODS = 4
_FEWEST_STEPS = 4


class _Checkpoint(NamedTuple):
    allocated: int
    use: dict[tuple[Area, int], int]
    """By area, and in the heap by allocation site."""


class LeakCheck:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._checkpoints: list[_Checkpoint] = []
        self._due = 0
        self._latest: tuple[Area, Finding, Snapshot] | None = None
        """The last checkpoint, if something was growing then. What `main` holds is gone by the exit."""
        machine.objects.on_allocation.append(self._check_if_due)
        machine.collector.set_alarm(self, self._due)

    def _check_if_due(self, site: int, size: int, what: str) -> None:
        if self._machine.sites.by_number and self._machine.collector.bytes_allocated + size > self._due:
            self._checkpoint()
            self._keep_snapshot(self._growth())

    def _checkpoint(self) -> None:
        machine, collector = self._machine, self._machine.collector
        allocated = collector.bytes_allocated
        past = allocated - self._checkpoints[0].allocated if self._checkpoints else 0
        live = (
            sum(self._checkpoints[-1].use.get(key, 0) for key in self._checkpoints[-1].use if key[0] == "heap")
            if past
            else 0
        )
        self._due = allocated + max(_SHORTEST_STEP, past // _STEPS_IN_THE_PAST, live // _STEPS_IN_THE_LIVE_HEAP)
        collector.set_alarm(self, self._due)
        collector.collect("Leak Check", clear_soft_references=True)
        if collector.census.latest:
            use: dict[tuple[Area, int], int] = {
                ("threads", 0): len(machine.scheduler.threads),
                ("direct", 0): machine.direct_memory.used,
                ("method-area", 0): machine.method_area.used,
            }
            use |= {("heap", site): count.bytes for site, count in collector.census.latest.sites().items() if site}
            self._checkpoints.append(_Checkpoint(allocated, use))

    def _growth(self) -> tuple[Area, Finding] | None:
        checkpoints = self._checkpoints
        clock = [each.allocated for each in checkpoints]
        for area, least in _LEAST_GROWTH.items():
            keys = (
                [key for key, amount in checkpoints[-1].use.items() if key[0] == area and amount >= least]
                if clock
                else []
            )
            for key in keys:
                if steady := steady_growth(clock, [each.use.get(key, 0) for each in checkpoints], least):
                    unit = "count" if area == "threads" else "bytes"
                    rule = "steady-threads" if area == "threads" else "steady"
                    return area, finding(rule, **{f"first_{unit}": steady[0], f"last_{unit}": steady[1]})
        return None

    def _keep_snapshot(self, growth: tuple[Area, Finding] | None) -> None:
        if self._latest:
            self._latest[2].close()
        self._latest = growth and (*growth, Snapshot(partial(examine, self._machine, growth[0], None)))

    def finish(self, audience: Callable[[], "Audience"]) -> list[Diagnosis]:
        self._checkpoint()
        growth = self._growth()
        if growth:
            self._keep_snapshot(growth)
        if not self._latest:
            return []
        area, evidence, snapshot = self._latest
        snapshot.start()
        while (judgement := snapshot.receive()) is None:
            audience().compiling()
        snapshot.close()
        # What a static field has let go of by the end was no leak. A frame lets go of its leak when the program ends.
        is_leak = judgement.verdict == "leak" and (growth or judgement.suspects[0].frame)
        if not is_leak and all(each.rule != "not-examined" for each in judgement.findings):
            return []
        diagnosis = Diagnosis(area, replace(judgement, findings=[evidence, *judgement.findings]))
        audience().diagnosed(diagnosis)
        return [diagnosis]


def steady_growth(clock: list[int], amounts: list[int], least: int) -> tuple[int, int] | None:
    """The first and last amounts of growth that has lasted, and has not levelled off; None if there is none."""
    floor = list(amounts)
    for at in reversed(range(len(floor) - 1)):
        floor[at] = min(floor[at], floor[at + 1])
    rises = [at for at in range(1, len(floor)) if floor[at] > floor[at - 1]]
    if len(rises) < _FEWEST_STEPS or floor[-1] - floor[0] < least:
        return None
    start, end = clock[rises[0] - 1], clock[-1]
    if end - start < _SHORTEST_GROWTH * (end - clock[0]):
        return None

    def floor_at(time: float) -> int:
        return max(amount for when, amount in zip(clock, floor, strict=True) if when <= time)

    marks = [floor_at(start + (end - start) * period / _PERIODS) for period in range(_PERIODS + 1)]
    gains = [later - earlier for earlier, later in pairwise(marks)]
    # A buffer that doubles may not have done so lately, but its last step is as large as all before it.
    last_step = floor[rises[-1]] - floor[rises[-1] - 1]
    is_doubling = 3 * last_step >= floor[-1] and 2 * (clock[rises[-1]] - start) >= end - start
    is_even = min(gains[1:]) > 0 and 3 * gains[-1] >= sorted(gains)[1] and gains[-1] * 4 * _PERIODS >= least
    return (marks[0], marks[-1]) if is_even or is_doubling else None
