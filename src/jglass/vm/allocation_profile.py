"""`--allocation-profile`: samples allocations with their stacks, for flame graphs."""

import math
from collections import Counter
from random import Random

from jglass.areas.state import running
from jglass.engine.callers import Callers
from jglass.vm.machine import Machine

_SHORTEST_STEP = 8 << 10
_STEPS_IN_THE_PAST = 2000
"""The steps grow with all that has been allocated, so a long run has only some thousands more samples."""
_DEEPEST = 512
_SEPARATORS = str.maketrans(dict.fromkeys([*map(chr, range(32)), *map(chr, range(127, 160)), ";", "\u2028"], "_"))


class AllocationProfile:
    """Samples fall at random on the bytes that are allocated, so no rhythm of the program can hide a line."""

    def __init__(self, machine: Machine) -> None:
        self._collector, self._callers = machine.collector, machine.natives.part(Callers)
        self._threads = machine.threads
        self._random = Random(machine.options.seed)
        self._bytes: Counter[str] = Counter()
        self._choose_next(0)
        machine.objects.on_allocation.append(self._sample_if_due)

    def collapsed_stacks(self) -> str:
        """A line for each stack, outermost frame first and the type last, with its estimated bytes."""
        return "".join(f"{stack} {size}\n" for stack, size in sorted(self._bytes.items()))

    def _choose_next(self, allocated: int) -> None:
        self._mean_step = max(_SHORTEST_STEP, allocated // _STEPS_IN_THE_PAST)
        self._due = allocated + int(self._random.expovariate(1 / self._mean_step))
        self._collector.set_alarm(self, self._due)

    def _sample_if_due(self, site: int, size: int, what: str) -> None:
        allocated = self._collector.bytes_allocated + size
        if allocated > self._due:
            if self._threads.has_booted:
                chance = -math.expm1(-size / self._mean_step)
                self._bytes[self._stack(what)] += round(size / chance)
            self._choose_next(allocated)

    def _stack(self, what: str) -> str:
        frames = self._callers.frames(running.frame, _DEEPEST)
        names = [
            f"{method.klass.java_name}.{method.name}" + (f":{line}" if (line := method.line_of(bci)) >= 0 else "")
            for method, bci in reversed(frames)
        ]
        element, bracket, rest = what.partition("[")
        names.append(element + bracket + rest.lstrip("0123456789"))
        return ";".join(name.translate(_SEPARATORS) for name in ["[truncated]"] * (len(frames) == _DEEPEST) + names)
