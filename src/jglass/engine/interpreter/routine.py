"""What all of the interpreter's functions share: one signature, slots, and frames.

A handler takes `(pc, sp, locals, frame)`, and a method's slot entry `(method, -, arguments, caller's
frame)`. Both return the result's bits; an exception is left in the thread.
"""

from abc import abstractmethod
from collections.abc import Sequence
from ctypes import sizeof
from typing import Any

from jglass.areas.layout import SLOT_SIZE, FrameRecord, MethodRecord
from jglass.codegen.ir import Module, Variable
from jglass.codegen.values import INT, LONG, REF, Kind, Value
from jglass.engine.exits import Exit
from jglass.engine.frame import SLOT
from jglass.engine.operations import JavaCode, from_word, to_word

SIGNATURE = (LONG,) * 7
"""The last three carry a trap's reason and details."""
FRAME_SIZE = sizeof(FrameRecord)
LOW_HALF = 0xFFFFFFFF


def slots_taken(kind: Kind) -> int:
    return 2 if kind.bits == 64 and kind is not SLOT else 1


def to_slots(value: Value) -> list[Value]:
    word = to_word(value)
    if slots_taken(value.kind) == 2:
        return [word & LOW_HALF, word.shift_right_unsigned(32)]
    return [word << 32 if value.kind is REF else word]


def from_slots(slots: Sequence[Value], kind: Kind) -> Value:
    if len(slots) == 2:
        return from_word(slots[0] | slots[1] << 32, kind)
    return from_word(slots[0].shift_right_unsigned(32) if kind is REF else slots[0], kind)


class Routine(JavaCode):
    def __init__(self, module: Module, name: str, through_handles: bool) -> None:
        super().__init__(module, name, SIGNATURE, through_handles)
        # Clearing a few locals must stay a loop: a call of memset would cost every entry a machine frame.
        # And one wide load of two slots would stall on the two stores that have just written them.
        self.attributes += ' noinline noimplicitfloat "no-builtins" align 32'
        self._references: list[Variable] = []

    @abstractmethod
    def publish(self) -> tuple[Value, Value]:
        """Makes the frame fit for the walker. Gives it, and the end of its operand stack."""

    @abstractmethod
    def pass_on_exception(self) -> None: ...

    def track(self, value: Any) -> Any:
        """Makes a reference follow its object through the safepoints of this function."""
        if isinstance(value, Value) and value.kind is REF:
            self._references.append(value := self.variable(value))
        return value

    def apply(self, operation: Any, *arguments: Any) -> Value:
        return self.track(super().apply(operation, *arguments))

    def leave(self, reason: Exit, *details: Value) -> Value:
        frame, top = self.publish()
        for index, reference in enumerate(self._references):
            self.store_slots(reference, top, index * SLOT_SIZE)
        self.view(FrameRecord, frame).top_distance = top + len(self._references) * SLOT_SIZE - frame
        answer = self.switch_to_python(reason, frame, *details)
        with self.when(self.thread.exception.differs(0), likely=False):
            self.pass_on_exception()
        for index, reference in enumerate(self._references):
            reference.set(self.load_slots(REF, top, index * SLOT_SIZE))
        return answer

    def load_slots(self, kind: Kind, base: Value, offset: int = 0) -> Value:
        places = range(offset, offset + slots_taken(kind) * SLOT_SIZE, SLOT_SIZE)
        return from_slots([self.load(LONG, base, place, "slot") for place in places], kind)

    def store_slots(self, value: Value, base: Value, offset: int = 0) -> None:
        for index, slot in enumerate(to_slots(value)):
            self.store(slot, base, offset + index * SLOT_SIZE, "slot")

    def slots(self, method: Value, field: str) -> Value:
        """One of a method's counts of slots, in bytes."""
        return getattr(self.view(MethodRecord, method), field).unsigned(LONG) * SLOT_SIZE

    def push_frame(self, method: Value, arguments: Value, caller: Value) -> Value:
        """Makes a frame whose first locals are the arguments."""
        frame = arguments + self.slots(method, "local_slots")
        with self.each(arguments + self.slots(method, "argument_slots"), frame, SLOT_SIZE) as local:
            self.emit(f"store volatile i64 0, ptr {self.pointer(local).text}")  # type: ignore[attr-defined]
        header = self.view(FrameRecord, frame)
        header.descriptor = method
        header.caller_distance = frame - caller
        header.caller_site = self.thread.site
        header.locked = 0
        return frame

    def dispatch(self, pc: Value, sp: Value, locals_: Value, frame: Value) -> None:
        pc = pc.unsigned(LONG)
        self.tail_call(self.load(INT, pc), pc, sp, locals_, frame)

    def spend(self, method: Value) -> Value:
        """Counts a call or a loop turn. True when the scheduler or the compiler should hear of it."""
        record = self.view(MethodRecord, method)
        fuel, countdown = self.state.fuel - 1, record.countdown - 1
        self.state.fuel = fuel
        record.countdown = countdown
        return (fuel | countdown) < 0
