"""The natives that read the stack, through the walker's kernels and without leaving it for Python."""

from jglass.areas.layout import CLASS_USER_DEFINED, ELEMENTS_OFFSET
from jglass.codegen.values import INT, LONG, Value
from jglass.engine.bytecodes.objects import allocate_array
from jglass.engine.frame import Call
from jglass.engine.intrinsics import intrinsic
from jglass.engine.intrinsics.arrays import At, routine
from jglass.engine.operations import Effect, JavaCode, operation
from jglass.engine.operations.objects import class_of, load_field, mirror_of, setting, store_field


@operation(Effect.READS, INT)
def class_on_stack(code: JavaCode, frame: Value, skipped: int, flags: int) -> Value:
    return code.call("find_caller_class", LONG, frame, *(code.constant(LONG, n) for n in (skipped, flags))).to(INT)


@intrinsic("jdk/internal/reflect/Reflection", "getCallerClass()Ljava/lang/Class;", static=True)
def get_caller_class(call: Call) -> Value:
    klass = call.known_caller_class()
    if klass is None:
        klass = class_on_stack(call.calling_frame(), 1, 0)
        call.assume(klass.differs(0))
    return mirror_of(klass)


@intrinsic("jdk/internal/misc/VM", "latestUserDefinedLoader0()Ljava/lang/ClassLoader;", static=True)
def latest_user_defined_loader(call: Call) -> Value:
    klass = class_on_stack(call.calling_frame(), 0, CLASS_USER_DEFINED)
    call.assume(klass.differs(0))
    return load_field("L", mirror_of(klass), setting(call.builder, "class_loader_offset"))


@intrinsic("java/lang/Throwable", "fillInStackTrace(I)Ljava/lang/Throwable;")
def fill_in_stack_trace(call: Call, this: Value, unused: Value) -> Value:
    """The native sees to traces that must keep a class loaded, and takes note of an `OutOfMemoryError`."""
    frame, klass = call.calling_frame(), class_of(this)
    depth = routine("write_backtrace", call.constant(0), frame, klass)
    call.assume((depth >= 0) & klass.differs(setting(call.builder, "out_of_memory_class")))
    backtrace = allocate_array(call, setting(call.builder, "int_array_class"), depth * 2)
    routine("write_backtrace", At(backtrace, call.constant(ELEMENTS_OFFSET, LONG)), frame, klass, writes=True)
    store_field("L", this, setting(call.builder, "backtrace_offset"), backtrace)
    store_field("I", this, setting(call.builder, "depth_offset"), depth)
    return this
