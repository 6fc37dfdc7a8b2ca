"""The native routines between compiled code and the rest of the VM. The worker generates them, once."""

from ctypes import sizeof

from jglass.areas import layout
from jglass.areas.layout import SLOT_SIZE, FrameRecord, StateRecord
from jglass.codegen.ir import Code, Module
from jglass.codegen.objectcache import cached_object
from jglass.codegen.values import BYTE, INT, LONG, Value
from jglass.engine.exits import Exit
from jglass.engine.interpreter import SOURCES
from jglass.engine.interpreter.entries import REGISTER_ARGUMENTS, Entry, call_register_entry, define_register_adapter
from jglass.engine.interpreter.routine import LOW_HALF, SIGNATURE
from jglass.engine.jit.messages import ResumeRecord
from jglass.engine.operations import JAVA_CONVENTION
from jglass.engine.operations.profiles import record_class

BUFFER_VALUES = 2048
"""How many values a side exit can leave in `exit_buffer`."""
_TICK_MICROSECONDS = 3000
_POLL_NOW = 1 << 62


def stubs_object(through_handles: bool) -> bytes:
    def build() -> bytes:
        from jglass.codegen.llvm import compile_module

        module = Module()
        module.assembly = f".bss; .globl exit_buffer; .p2align 3; exit_buffer: .zero {SLOT_SIZE * BUFFER_VALUES}"
        for define in (enter_compiled, poll_with_slots, side_exit, resume_frames):
            define(Entry(module, define.__name__, through_handles))
        define_register_adapter(module, "poll_on_entry", "poll_with_slots")
        _define_note_receiver(module)
        _define_ticker(module)
        return compile_module(module.text())

    return cached_object("compiler's stubs", (*SOURCES, "engine/jit/messages.py", "engine/jit/stubs.py"), build)


def enter_compiled(code: Entry) -> None:
    """The slot entry of every compiled method. A bridge takes the place of the arguments."""
    letters, slot = code.record.argument_kinds, code.variable(code.arguments)
    words: list[Value] = []
    for index in range(REGISTER_ARGUMENTS + 1):
        letter = code.load(BYTE, letters, index)
        with code.when(letter.equals(0)):
            bridge = code.view(FrameRecord, code.arguments)
            bridge.descriptor, bridge.caller_distance = 0, code.arguments - code.caller
            code.finish(call_register_entry(code, code.method, code.arguments, words))
        first, is_wide = code.load(LONG, slot), letter.equals(ord("J"))
        narrow = (first | first.shift_right_unsigned(32)) & LOW_HALF
        words.append(is_wide.select(first | code.load(LONG, slot, SLOT_SIZE) << 32, narrow))
        slot.set(slot + is_wide.select(first.like(2 * SLOT_SIZE), SLOT_SIZE))


def poll_with_slots(code: Entry) -> None:
    """A unit's first test has failed. If no poll is due the stack is short, and the interpreter takes over."""
    with code.when(
        code.state.poll_margin.equals(layout.STACK_MARGIN) & ((code.state.fuel | code.record.countdown) >= 0)
    ):
        code.enter(code.record.plain_entry, code.method)
    end = code.arguments + code.slots(code.method, "local_slots")
    with code.when(code.stack_pointer() - end < layout.STACK_MARGIN):
        code.enter("stack_overflow", code.method)
    code.leave(Exit.COMPILED_POLL)
    code.enter(code.record.slot_entry, code.method)


def side_exit(code: Entry) -> None:
    """A unit jumps here in place of returning, so nothing of it is left on the stack."""
    way_out, caller = code.parameters[:2]
    frames = code.switch_to_python(Exit.SIDE_EXIT, caller, way_out)
    with code.when(frames.equals(0)):
        code.pass_on_exception()
    code.tail_call("resume_frames", frames)


def resume_frames(code: Entry) -> None:
    """Nests a machine frame for each rebuilt frame, as their calls would have. No Java runs before all are read."""
    resume = code.view(ResumeRecord, code.parameters[0])
    locals_, frame, top, shift = resume.locals, resume.frame, resume.top, resume.result_shift
    next_top, next_pc = resume.next_top, resume.next_pc
    with code.when(resume.has_callee.differs(0)):
        callee, unused = code.parameters[0] + sizeof(ResumeRecord), [code.undefined(LONG)] * (len(SIGNATURE) - 1)
        word = code.call("resume_frames", LONG, callee, *unused, convention=JAVA_CONVENTION)
        code.store((word & LOW_HALF) << shift, top)
        code.store(word.shift_right_unsigned(32), top, SLOT_SIZE)
    with code.when(code.thread.exception.differs(0)):
        code.tail_call("unwind", code.view(FrameRecord, frame).pc.unsigned(LONG), top, locals_, frame)
    code.dispatch(next_pc, next_top, locals_, frame)


def _define_note_receiver(module: Module) -> None:
    code = Code(module, "note_receiver", None, (LONG, INT))
    record_class(code, *code.parameters)
    code.finish()


def _define_ticker(module: Module) -> None:
    """The body of an OS thread that makes compiled code poll. It needs nothing of Python."""
    code = Code(module, "ticker", LONG, (LONG,))
    with code.loop():
        code.call("usleep", INT, code.constant(INT, _TICK_MICROSECONDS))
        code.view(StateRecord, layout.STATE_ADDRESS).poll_margin = _POLL_NOW
