"""Local references, pending exceptions, types and monitors."""

from jglass.areas.layout import SLOT_SIZE
from jglass.codegen.values import INT, LONG, REF, Value
from jglass.engine.exits import Exit
from jglass.engine.operations.monitors import monitor_enter, monitor_exit
from jglass.engine.operations.objects import class_of, mirror_of
from jglass.engine.operations.types import is_instance, is_subtype
from jglass.natives.jni.records import HIGH_HALF, JNI_ERR, JNI_OK, ROOT_TABLE_END
from jglass.natives.jni.staged.code import FIRST_LOCAL, JniCode, ask_python, dereference, staged


@staged("NewLocalRef")
def new_local(code: JniCode, jobject: Value) -> Value:
    return code.local(dereference(code, jobject))


@staged("DeleteLocalRef")
def delete_local(code: JniCode, jobject: Value) -> None:
    current, slot = code.current, jobject - HIGH_HALF
    with code.when(dereference(code, jobject).differs(0)):
        with code.when(jobject < ROOT_TABLE_END, likely=False):
            code.finish(ask_python(code, "DeleteLocalRef", jobject))
        code.store_slots(code.constant(REF, 0), slot)
        with code.when((slot >= current.floor) & (slot < current.top)):
            code.store(current.free.differs(0).select(current.free - current.frame, 0), slot)
            current.free = slot


@staged("EnsureLocalCapacity")
def ensure_capacity(code: JniCode, capacity: Value) -> Value:
    return (capacity.unsigned(INT) < 0).select(code.constant(LONG, JNI_ERR), JNI_OK)


@staged("PushLocalFrame")
def push_frame(code: JniCode, capacity: Value) -> None:
    """Two slots below the new floor keep the old one and its free list."""
    current = code.current
    with code.when(capacity.unsigned(INT) < 0):
        code.finish(code.constant(LONG, JNI_ERR))
    with code.when(~code.has_room(0), likely=False):
        code.fail(Exit.STACK_OVERFLOW)
    code.store(current.floor - current.frame, current.top)
    code.store(current.free.differs(0).select(current.free - current.frame, 0), current.top, SLOT_SIZE)
    current.floor = current.top = current.top + 2 * SLOT_SIZE
    current.free = 0


@staged("PopLocalFrame")
def pop_frame(code: JniCode, kept: Value) -> Value:
    current, reference = code.current, dereference(code, kept)
    with code.when(current.floor > current.frame + FIRST_LOCAL):
        with code.when(current.has_spilled.differs(0), likely=False):
            ask_python(code, "release_spilled", current.floor, current.top)
        current.top = top = current.floor - 2 * SLOT_SIZE
        current.floor = current.frame + code.load(LONG, top)
        free = code.load(LONG, top, SLOT_SIZE)
        current.free = free.differs(0).select(current.frame + free, 0)
    return code.local(reference)


@staged("IsSameObject")
def is_same(code: JniCode, first: Value, second: Value) -> Value:
    return dereference(code, first).equals(dereference(code, second)).unsigned(LONG)


@staged("ExceptionCheck")
def has_exception(code: JniCode) -> Value:
    return code.pending().differs(0).unsigned(LONG)


@staged("ExceptionOccurred")
def exception(code: JniCode) -> Value:
    return code.local(code.pending())


@staged("ExceptionClear")
def clear_exception(code: JniCode) -> None:
    code.set_pending(code.constant(REF, 0))


@staged("Throw")
def throw(code: JniCode, throwable: Value) -> None:
    code.set_pending(code.object(throwable))


@staged("GetObjectClass")
def object_class(code: JniCode, jobject: Value) -> Value:
    return code.local(mirror_of(class_of(code.object(jobject))))


@staged("IsInstanceOf")
def instance_of(code: JniCode, jobject: Value, jclass: Value) -> Value:
    return is_instance(dereference(code, jobject), code.klass(jclass), True).unsigned(LONG)


@staged("IsAssignableFrom")
def is_assignable(code: JniCode, subtype: Value, supertype: Value) -> Value:
    return is_subtype(code.klass(subtype), code.klass(supertype)).unsigned(LONG)


@staged("MonitorEnter")
def lock(code: JniCode, jobject: Value) -> None:
    monitor_enter(code.object(jobject))


@staged("MonitorExit")
def unlock(code: JniCode, jobject: Value) -> None:
    monitor_exit(code.object(jobject))


@staged("GetVersion")
def version(code: JniCode) -> Value:
    return code.facts.newest_version


@staged("GetJavaVM")
def java_vm(code: JniCode, answer: Value) -> None:
    code.store(code.symbol("java_vm").unsigned(LONG), answer)
