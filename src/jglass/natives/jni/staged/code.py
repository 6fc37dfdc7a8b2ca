"""What JNI's staged functions share. Each runs on the Java stack, in the native method's frame."""

from collections.abc import Callable
from typing import Any

from jglass.areas.layout import SLOT_SIZE, STACK_MARGIN, FrameRecord
from jglass.codegen.ir import Code, Module
from jglass.codegen.values import BYTE, INT, LONG, REF, Value
from jglass.engine.exits import Exit
from jglass.engine.interpreter.routine import FRAME_SIZE, Routine
from jglass.engine.operations import to_word
from jglass.engine.operations.objects import class_of_mirror
from jglass.natives.jni.records import HIGH_HALF, JNI_ERR, CallRecord, FactsRecord
from jglass.natives.jni.table import REQUESTS

FIRST_LOCAL = FRAME_SIZE + SLOT_SIZE
_LARGEST_FRAME = 4096 * SLOT_SIZE
_GIVE_A_STATUS = ("Throw", "ThrowNew", "MonitorEnter", "MonitorExit", "PushLocalFrame", "RegisterNatives")

Define = Callable[..., Value | None]
"""Takes the code and the arguments after `env`, as words."""
definitions: dict[Define, tuple[str, ...]] = {}
"""Each with the JNI functions that it serves."""


def staged(*names: str) -> Callable[[Define], Define]:
    def declare(define: Define) -> Define:
        definitions[define] = names
        return define

    return declare


def facts_of(code: Code) -> Any:
    return code.view(FactsRecord, code.symbol("jni_facts"))


def dereference(code: Routine, jobject: Value) -> Value:
    reference = code.variable(code.constant(REF, 0))
    with code.when(jobject.differs(0), likely=True):
        reference.set(code.load(REF, jobject))
    return code.track(reference.get())


def ask_python(code: Routine, request: str, *arguments: Value) -> Value:
    facts = facts_of(code)
    for name, argument in zip(("first", "second", "third", "fourth"), arguments, strict=False):
        setattr(facts, name, to_word(argument))
    return code.leave(Exit.NATIVE, facts.services, code.constant(LONG, REQUESTS.index(request)))


class JniCode(Routine):
    """An exception becomes the pending one, and the function gives 0, or `JNI_ERR` if its result is a status."""

    def __init__(self, module: Module, function: str, through_handles: bool) -> None:
        super().__init__(module, f"jni.{function}", through_handles)
        self.convention, self.function = "ccc", function
        self.current = self.view(CallRecord, self.parameters[0])
        self.arguments, self.float_bits = self.parameters[1:5], self.parameters[5]
        self.facts = facts_of(self)

    def publish(self) -> tuple[Value, Value]:
        return self.current.frame, self.current.top

    def pass_on_exception(self) -> None:
        self.set_pending(self.thread.exception.bits_as(REF))
        self.thread.exception = 0
        self.finish(self.constant(LONG, JNI_ERR if self.function in _GIVE_A_STATUS else 0))

    def pending(self) -> Value:
        return self.load_slots(REF, self.current.frame, FRAME_SIZE)

    def set_pending(self, exception: Value) -> None:
        self.store_slots(exception, self.current.frame, FRAME_SIZE)

    def fail(self, reason: Exit | str, *details: Value) -> None:
        """Through an exit or a request that always throws."""
        self.leave(reason, *details) if isinstance(reason, Exit) else ask_python(self, reason, *details)
        self.terminate("unreachable")

    def object(self, jobject: Value) -> Value:
        """Null is a `NullPointerException`, where HotSpot would crash."""
        reference = dereference(self, jobject)
        with self.when(reference.equals(0), likely=False):
            self.fail(Exit.NULL_POINTER)
        return reference

    def klass(self, jclass: Value) -> Value:
        return class_of_mirror(self.object(jclass))

    def tell_if_copied(self, answer: Value, is_copy: bool) -> None:
        with self.when(answer.differs(0)):
            self.store(self.constant(BYTE, is_copy), answer)

    def malloc(self, size: Value) -> Value:
        """At least one byte, so that only failure gives null."""
        address = self.call("malloc", LONG, size + 1)
        with self.when(address.equals(0), likely=False):
            self.finish(address)
        return address

    def has_room(self, spare: int) -> Value:
        return self.stack_pointer() - self.current.top > STACK_MARGIN + spare

    def publish_locals(self) -> None:
        frame = self.current.frame
        self.view(FrameRecord, frame).top_distance = self.current.top - frame

    def local(self, reference: Value) -> Value:
        """A new local reference. Python keeps those of a method that makes thousands."""
        current, jobject = self.current, self.variable(self.constant(LONG, 0))
        with self.block() as done:
            self.jump_if(reference.equals(0), done)
            slot = self.variable(current.free)
            with self.block() as found:
                with self.when(slot.differs(0)):
                    distance = self.load(INT, slot).unsigned(LONG)
                    current.free = distance.differs(0).select(current.frame + distance, 0)
                    self.jump(found)
                slot.set(current.top)
                with self.when((slot - current.frame > _LARGEST_FRAME) | ~self.has_room(STACK_MARGIN), likely=False):
                    current.has_spilled = 1
                    jobject.set(ask_python(self, "spill", reference, current.floor))
                    self.jump(done)
                current.top = slot + SLOT_SIZE
            self.store_slots(reference, slot)
            jobject.set(slot + HIGH_HALF)
        return jobject.get()
