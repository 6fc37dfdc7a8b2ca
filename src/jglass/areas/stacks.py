"""The threads' stacks: one mapping each, for slots, machine frames and the list of held locks."""

from array import array
from ctypes import sizeof

from jglass.areas import layout
from jglass.areas.budget import CLASS_RESERVE, Budget
from jglass.areas.layout import SLOT_SIZE, FrameRecord, MethodRecord, ThreadRecord
from jglass.areas.state import running
from jglass.codegen import memory
from jglass.codegen.arena import Arena
from jglass.codegen.memory import u8, u32

_RECORD_SIZE = sizeof(ThreadRecord)
_RUNNING = slice(layout.THREAD_ADDRESS, layout.THREAD_ADDRESS + _RECORD_SIZE)
_TOP_DISTANCE = FrameRecord.top_distance.offset  # type: ignore[attr-defined]
assert MethodRecord.frame_kind.offset == 0  # type: ignore[attr-defined]


class Stack:
    def __init__(self, record_address: int, mapping: int, size: int) -> None:
        self.size, self.start = size, mapping
        self.charge = size
        self.end = mapping + size + layout.STACK_MARGIN
        self._home = ThreadRecord.from_address(record_address)
        self._bytes = slice(record_address, record_address + _RECORD_SIZE)
        self.address = self._home.home = record_address
        # The first slot is zero, which is a bridge with no caller. So is the slot below the locks.
        self._home.frame = mapping
        self._home.machine_sp = self.end
        self._home.locks = self._home.locks_top = self.end + SLOT_SIZE
        self._home.locks_end = self.end + size
        self.native: tuple[int, int] | None = None
        """The address and size of its native method stack, once it has run C code."""

    @property
    def record(self) -> ThreadRecord:
        return running if running.home == self.address else self._home

    @property
    def used(self) -> int:
        return end_of_frame(self.record.frame) - self.start + self.end - self.record.machine_sp

    def activate(self) -> None:
        u8[_RUNNING] = u8[self._bytes]

    def deactivate(self) -> None:
        u8[self._bytes] = u8[_RUNNING]
        running.home = 0


def end_of_frame(frame: int) -> int:
    """Where the slots of a callee may start."""
    descriptor = u32[frame >> 2]
    if descriptor and u32[descriptor >> 2] == layout.FRAME_INTERPRETED:
        return frame + u32[(frame + _TOP_DISTANCE) >> 2]
    return frame + SLOT_SIZE


class Stacks:
    def __init__(self, budget: Budget) -> None:
        self.records = array("I")
        """The address of each live `ThreadRecord`, for the collector."""
        self._places: dict[int, int] = {}
        self.reserved = 0
        self._budget = budget
        self._arena = Arena(64 * memory.MIB)

    def create(self, size: int, charge: int = 0) -> Stack | None:
        """None if the budget or the OS has no room. The budget is charged the whole size, unless `charge` is given."""
        charge = charge or size
        has_record = self._arena.used + 2 * _RECORD_SIZE <= self._arena.end - self._arena.start
        if not (has_record and self._budget.take(charge, leaving=CLASS_RESERVE)):
            return None
        mapping = memory.reserve(_mapping_size(size))
        if not mapping:
            self._budget.give_back(charge)
            return None
        stack = Stack(self._arena.allocate(_RECORD_SIZE), mapping, size)
        stack.charge, self._places[stack.address] = charge, len(self.records)
        self.records.append(stack.address)
        self.reserved += charge
        return stack

    def destroy(self, stack: Stack) -> None:
        place, last = self._places.pop(stack.address), self.records.pop()
        if last != stack.address:
            self.records[place], self._places[last] = last, place
        self._arena.free(stack.address, _RECORD_SIZE)
        memory.unmap(stack.start, _mapping_size(stack.size))
        if stack.native:
            memory.unmap(*stack.native)
        self._budget.give_back(stack.charge)
        self.reserved -= stack.charge


def _mapping_size(size: int) -> int:
    return 2 * size + layout.STACK_MARGIN
