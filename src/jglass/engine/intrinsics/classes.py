"""The questions to `Class` that its record answers."""

from functools import partial

from jglass.areas import layout
from jglass.areas.layout import ClassRecord
from jglass.codegen.values import INT, REF, Value
from jglass.engine.frame import Call
from jglass.engine.intrinsics import intrinsic
from jglass.engine.intrinsics.objects import is_array
from jglass.engine.operations import Effect, JavaCode, operation
from jglass.engine.operations.objects import class_of_mirror, metadata, mirror_of
from jglass.engine.operations.types import is_instance, is_subtype

CLASS = "java/lang/Class"


@intrinsic(CLASS, "isInstance(Ljava/lang/Object;)Z")
def class_is_instance(call: Call, this: Value, value: Value) -> Value:
    return is_instance(value, class_of_mirror(this), False).unsigned(INT)


@intrinsic(CLASS, "isAssignableFrom(Ljava/lang/Class;)Z")
def is_assignable_from(call: Call, this: Value, other: Value) -> Value:
    return is_subtype(class_of_mirror(call.not_null(other)), class_of_mirror(this)).unsigned(INT)


@intrinsic(CLASS, "isArray()Z")
def class_is_array(call: Call, this: Value) -> Value:
    return is_array(class_of_mirror(this)).unsigned(INT)


@intrinsic(CLASS, "getModifiers()I")
def get_modifiers(call: Call, this: Value) -> Value:
    return metadata(ClassRecord, "modifiers", class_of_mirror(this))


@intrinsic("jdk/internal/reflect/Reflection", "getClassAccessFlags(Ljava/lang/Class;)I", static=True)
@intrinsic(CLASS, "getClassAccessFlagsRaw0()I")
def access_flags(call: Call, mirror: Value) -> Value:
    return metadata(ClassRecord, "access", class_of_mirror(call.not_null(mirror)))


@operation(Effect.PURE, REF)
def mirror_or_null(code: JavaCode, klass: Value) -> Value:
    mirror = code.variable(code.constant(REF, 0))
    with code.when(klass.differs(0)):
        mirror.set(mirror_of(klass))
    return mirror.get()


@intrinsic(CLASS, "getSuperclass()Ljava/lang/Class;")
def get_superclass(call: Call, this: Value) -> Value:
    return mirror_or_null(metadata(ClassRecord, "superclass", class_of_mirror(this)))


def has_flag(flag: int, call: Call, this: Value) -> Value:
    return (metadata(ClassRecord, "flags", class_of_mirror(this)) & flag).differs(0).unsigned(INT)


intrinsic(CLASS, "isPrimitive()Z")(partial(has_flag, layout.CLASS_PRIMITIVE))
intrinsic(CLASS, "isInterface()Z")(partial(has_flag, layout.CLASS_INTERFACE))
intrinsic(CLASS, "isHidden()Z")(partial(has_flag, layout.CLASS_HIDDEN))
