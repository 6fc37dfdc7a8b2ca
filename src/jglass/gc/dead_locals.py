"""Before a full collection, clears the locals that can no longer be read as references.

An interpreter slot keeps its last value after its variable has gone out of scope. A young collection
may treat that as a root, but a full one decides whether memory has run out.
"""

from collections.abc import Sequence

from jglass.areas.classes import Class, methods_by_address
from jglass.areas.layout import SLOT_SIZE
from jglass.areas.walker import Walker
from jglass.codegen.memory import u32


class DeadLocals:
    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self._distances: dict[tuple[int, int], list[int]] = {}
        """For a method and a bytecode index, how many words below the frame each dead reference lies."""

    def clear(self, top_frame: int) -> None:
        rows = self._walker.frames(top_frame)
        for method, bci, frame in zip(rows[::3], rows[1::3], rows[2::3], strict=True):
            if bci > 0 and u32[frame >> 2] == method:
                distances = self._distances.get((method, bci))
                if distances is None:
                    distances = self._distances[method, bci] = _dead_distances(method, bci)
                for distance in distances:
                    u32[(frame >> 2) - distance] = 0

    def loaded(self, klass: Class) -> None:
        pass

    def unloaded(self, classes: Sequence[Class]) -> None:
        self._distances.clear()


def _dead_distances(method_address: int, bci: int) -> list[int]:
    from jglass.classfile.flow import reference_slots

    method = methods_by_address[method_address]
    count, usable = method.record.local_slots, reference_slots(method.info, method.info.pool, bci)
    return [(count - slot) * SLOT_SIZE // 4 - 1 for slot in range(count) if slot not in usable]
