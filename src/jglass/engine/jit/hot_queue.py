"""What waits to be compiled, the hottest first."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

_COOLING_SECONDS = 0.5
"""Of the processor's time, so that a busy machine or a waiting program forgets nothing."""
_COLD = 5
"""A job that has cooled to this is dropped. It comes back if its code runs again."""


class Job(NamedTuple):
    method: int
    bci: int
    """`METHOD_ENTRY`, or the header of a loop."""
    quick: bool


class HotQueue:
    """Java's thread adds to it while the compiler's takes from it, so each step is one operation on a dictionary."""

    def __init__(self) -> None:
        self._heat: dict[Job, float] = {}
        """The logarithm of a count in which later events weigh more, so that nothing needs to be decayed."""

    def warm(self, job: Job, amount: float) -> None:
        heat, before = _heat_of(amount), self._heat.get(job, -math.inf)
        self._heat[job] = max(heat, before) + math.log1p(math.exp(-abs(heat - before)))

    def take_hottest(self) -> Job | None:
        job = max(self._heat, key=self._heat.get, default=None)  # type: ignore[arg-type]
        if job and self._heat.pop(job, math.inf) < _heat_of(_COLD):
            self._heat.clear()
            return None
        return job

    def discard(self, job: Job) -> None:
        self._heat.pop(job, None)

    def discard_all(self, is_unwanted: Callable[[Job], bool]) -> None:
        for job in filter(is_unwanted, list(self._heat)):
            self.discard(job)


def _heat_of(amount: float) -> float:
    return math.log(amount) + time.process_time() / _COOLING_SECONDS
