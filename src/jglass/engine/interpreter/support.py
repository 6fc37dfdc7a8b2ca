"""The interpreter's own handlers, which stand for no bytecode: traps, polls, unwinding and natives."""

from collections.abc import Callable
from ctypes import sizeof
from functools import partial

from jglass.areas import layout
from jglass.areas.layout import SLOT_SIZE, ClassRecord, HandlerRecord, MethodRecord
from jglass.codegen.values import LONG, REF, Kind, Value
from jglass.engine import cells
from jglass.engine.exits import Exit
from jglass.engine.interpreter.handlers import Handler, InterpreterFrame
from jglass.engine.interpreter.routine import FRAME_SIZE
from jglass.engine.operations import from_word
from jglass.engine.operations.monitors import monitor_enter, monitor_exit
from jglass.engine.operations.objects import class_of, mirror_of
from jglass.engine.operations.types import is_subtype


def _run_instruction(code: Handler) -> None:
    code.dispatch(code.pc, code.sp, code.locals, code.frame)


def trap(code: Handler) -> None:
    """Leaves for the runtime, which throws, or mends things so that the instruction can run again."""
    reason, *details = code.parameters[4:]
    code.leave(reason, *details)  # type: ignore[arg-type]
    _run_instruction(code)


def resolve(code: Handler) -> None:
    """Stands for an instruction whose symbolic reference is not resolved yet."""
    code.go_to("trap", code.constant(LONG, Exit.RESOLVE))


def initialize(code: Handler) -> None:
    """Guards an instruction until its class is initialised. The initialising thread may pass (JVMS 5.5)."""
    klass, guarded = code.word(cells.UNINITIALIZED_CLASS), code.word(cells.GUARDED_HANDLER)
    initializer = code.view(ClassRecord, klass).initializer
    with code.when(initializer.equals(layout.CLASS_INITIALIZED)):
        code.set_word(cells.HANDLER, guarded)
        code.go_to(guarded)
    with code.when(initializer.equals(code.thread.home)):
        code.go_to(guarded)
    code.go_to("trap", code.constant(LONG, Exit.INITIALIZE), klass)


def poll(code: Handler) -> None:
    """The runtime may answer with compiled code that takes over this frame: on-stack replacement."""
    replacement = code.leave(Exit.POLL)
    with code.when(replacement.differs(0)):
        code.go_to(replacement)
    _run_instruction(code)


def lock_method(code: Handler) -> None:
    """The start of a synchronized method."""
    method = code.view(MethodRecord, code.header.descriptor)
    owner = code.variable(mirror_of(method.klass))
    with code.when((method.flags & layout.METHOD_STATIC).equals(0)):
        owner.set(code.load_slots(REF, code.locals))
    locked = code.track(owner.get())
    monitor_enter(locked)
    code.header.locked = locked
    with code.when(code.spend(code.header.descriptor), likely=False):
        code.go_to("poll")
    _run_instruction(code)


def unwind(code: Handler) -> None:
    """Finds the handler for the thread's exception in this frame (JVMS 2.10), or else leaves the frame."""
    bottom = code.frame + FRAME_SIZE
    # Meanwhile the exception is the only operand, so that Java code can run and the collector finds it.
    code.store_slots(code.thread.exception.bits_as(REF), bottom)
    code.thread.exception = 0
    code.sp = bottom + SLOT_SIZE
    cursor = code.variable(code.view(MethodRecord, code.header.descriptor).handlers)
    place = code.variable(code.pc)
    with code.loop() as uncaught:
        entry = code.view(HandlerRecord, cursor)
        code.jump_if(entry.end.equals(0), uncaught)
        with code.when((place.unsigned(entry.start.kind) - entry.start).below(entry.end - entry.start)):
            with code.when(entry.catch_class < 0, likely=False):
                code.leave(Exit.RESOLVE_CATCH, cursor)
                # If that failed, its error is now the exception, as if the handler had thrown it.
                place.set((entry.catch_class < 0).select(entry.target.unsigned(LONG), place))
            with code.when(_catches(code, entry.catch_class, code.load_slots(REF, bottom))):
                entry.count += 1
                code.pc, thrown_at = entry.target.unsigned(LONG), code.pc
                code.state.fuel -= 1
                with code.when(code.state.fuel < 0, likely=False):
                    code.go_to("poll")
                _run_instruction(code)
                code.pc = thrown_at
        cursor.set(cursor + sizeof(HandlerRecord))
    with code.when(code.header.locked.differs(0)):
        monitor_exit(InterpreterFrame(code).locked_object())
    code.thread.exception = code.load_slots(REF, bottom)
    code.return_to_caller(None)


def _catches(code: Handler, catch_class: Value, exception: Value) -> Value:
    """A catch class that could not be resolved catches nothing."""
    result = code.variable(catch_class.equals(0))
    with code.when(catch_class > 0):
        result.set(is_subtype(class_of.lower(code, exception), catch_class))
    return result.get()


def native(kind: Kind, synchronized: bool, code: Handler) -> None:
    """The one instruction of a native method. Binding the method to C code replaces it, with a plan as its operand."""
    result = code.track(from_word(code.leave(Exit.NATIVE, code.header.descriptor, code.locals), kind))
    with code.when(code.word(cells.OPERAND).differs(0), likely=False):
        _run_instruction(code)
    if synchronized:
        monitor_exit(InterpreterFrame(code).locked_object())
    code.return_to_caller(result)


SUPPORT: dict[str, Callable[[Handler], None]] = {
    **{routine.__name__: routine for routine in (trap, resolve, initialize, poll, lock_method, unwind)},
    "native": partial(native, LONG, False),
    "native.synchronized": partial(native, LONG, True),
    "native.L.synchronized": partial(native, REF, True),
}
