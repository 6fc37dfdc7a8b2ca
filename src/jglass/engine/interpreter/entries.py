"""The ways into a method that is not compiled: from slots, from registers and from Python."""

from collections.abc import Callable, Sequence

from jglass.areas import layout
from jglass.areas.layout import SLOT_SIZE, FrameRecord, MethodRecord
from jglass.classfile.descriptors import kinds
from jglass.codegen.ir import Code, Module
from jglass.codegen.values import BYTE, LONG, REF, Value
from jglass.engine.exits import Exit
from jglass.engine.frame import Call, Checks
from jglass.engine.interpreter.handlers import call_slot_entry
from jglass.engine.interpreter.routine import FRAME_SIZE, LOW_HALF, Routine, slots_taken
from jglass.engine.intrinsics import Intrinsic
from jglass.engine.operations import JAVA_CONVENTION, STACK_KINDS, to_word

REGISTER_ARGUMENTS = 10
"""A register entry takes the method, the caller's frame and up to this many words. Longer calls use slots."""


class Entry(Routine):
    """A slot entry. It has no frame, unless it must leave for the runtime."""

    def __init__(self, module: Module, name: str, through_handles: bool) -> None:
        super().__init__(module, name, through_handles)
        self.method, _, self.arguments, self.caller = self.parameters[:4]
        self.record = self.view(MethodRecord, self.method)

    def publish(self) -> tuple[Value, Value]:
        frame = self.push_frame(self.method, self.arguments, self.caller)
        self.view(FrameRecord, frame).pc = 0
        return frame, frame + FRAME_SIZE

    def pass_on_exception(self) -> None:
        self.finish(self.undefined(LONG))

    def enter(self, entry: str | Value, method: Value, *details: Value) -> None:
        unused = self.undefined(LONG)
        self.tail_call(entry, method.unsigned(LONG), unused, self.arguments, self.caller, *map(to_word, details))


class IntrinsicCall(Call):
    def __init__(self, code: Entry) -> None:
        self.builder = self.code = code

    def check(self, condition: Value, failure: Exit, *details: Value) -> None:
        with self.code.when(~condition, likely=False):
            self.code.enter("entry_trap", self.code.method, self.constant(failure), *details)

    def require(self, condition: Value, remedy: Exit, *details: Value) -> None:
        self.check(condition, remedy, *details)

    def site(self) -> Value:
        return self.code.thread.site

    def calling_frame(self) -> Value:
        return self.code.caller

    def assume(self, condition: Value) -> None:
        with self.code.when(~condition, likely=False):
            self.code.enter(self.code.record.plain_entry, self.code.method)


def interpret(synchronized: bool, code: Entry) -> None:
    end = code.arguments + code.slots(code.method, "local_slots") + code.slots(code.method, "stack_slots")
    with code.when(code.stack_pointer() - end < layout.STACK_MARGIN, likely=False):
        code.enter("stack_overflow", code.method)
    frame = code.push_frame(code.method, code.arguments, code.caller)
    code.record.calls += 1
    registers = code.record.code.unsigned(LONG), frame + FRAME_SIZE, code.arguments, frame
    if synchronized:
        code.tail_call("lock_method", *registers)
        return
    with code.when(code.spend(code.method), likely=False):
        code.tail_call("poll", *registers)
    code.dispatch(*registers)


def stack_overflow(code: Entry) -> None:
    """The error belongs to the caller, since there is no room for the callee."""
    code.switch_to_python(Exit.STACK_OVERFLOW, code.caller)
    code.pass_on_exception()


def link(code: Entry) -> None:
    """Every method's entry until its first call. Linking touches no Java object, so it needs no frame."""
    code.switch_to_python(Exit.LINK_METHOD, code.caller, code.method)
    with code.when(code.thread.exception.differs(0), likely=False):
        code.pass_on_exception()
    code.enter(code.record.slot_entry, code.method)


def entry_trap(code: Entry) -> None:
    reason, *details = code.parameters[4:]
    code.leave(reason, *details)  # type: ignore[arg-type]
    code.enter(code.record.slot_entry, code.method)


def intrinsic_entry(intrinsic: Intrinsic, code: Entry) -> None:
    arguments, offset = [], 0
    for letter in ("" if intrinsic.static else "L") + kinds(intrinsic.descriptor)[0]:
        arguments.append(code.track(code.load_slots(STACK_KINDS[letter], code.arguments, offset)))
        offset += slots_taken(STACK_KINDS[letter]) * SLOT_SIZE
    result = intrinsic.define(IntrinsicCall(code), *arguments)
    code.finish(code.undefined(LONG) if result is None else to_word(result))


def linker_entry(find_target: Callable[[Checks, Value, Value], Value], code: Entry) -> None:
    first = code.load_slots(REF, code.arguments)
    last = code.load_slots(REF, code.arguments + code.slots(code.method, "argument_slots"), -SLOT_SIZE)
    target = find_target(IntrinsicCall(code), first, last)
    code.enter(code.view(MethodRecord, target).slot_entry, target)


def call_register_entry(code: Code, method: Value, caller: Value, words: Sequence[Value]) -> Value:
    # With every register taken by an argument, none is left for the target of a jump.
    marker = "notail" if len(words) > REGISTER_ARGUMENTS - 2 else ""
    entry = code.view(MethodRecord, method).register_entry
    return code.call(entry, LONG, method.unsigned(LONG), caller, *words, convention=JAVA_CONVENTION, marker=marker)


def define_register_adapter(module: Module, name: str = "from_registers", slot_entry: str | None = None) -> None:
    """The register entry of every method that is not compiled. The caller's frame is one slot."""
    code = Code(module, name, LONG, (LONG,) * (2 + REGISTER_ARGUMENTS), JAVA_CONVENTION)
    method, caller, *words = code.parameters
    letters = code.view(MethodRecord, method).argument_kinds
    slot = code.variable(caller + SLOT_SIZE)
    with code.block() as stored:
        for index, word in enumerate(words):
            letter = code.load(BYTE, letters, index)
            code.jump_if(letter.equals(0), stored)
            code.store(letter.equals(ord("L")).select(word << 32, word & LOW_HALF), slot)
            code.store(word.shift_right_unsigned(32), slot, SLOT_SIZE)
            slot.set(slot + letter.equals(ord("J")).select(word.like(2 * SLOT_SIZE), SLOT_SIZE))
    code.finish(call_slot_entry(code, method, caller + SLOT_SIZE, caller, slot_entry))


def define_call_from_python(module: Module) -> None:
    code = Code(module, "from_python", None, (LONG,) * 3)
    method, arguments, caller = code.parameters
    code.view(layout.StateRecord, layout.STATE_ADDRESS).exit_a = call_slot_entry(code, method, arguments, caller)
    code.finish()
