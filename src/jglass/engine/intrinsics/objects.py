"""`Object`, `System`, `Thread`, `Reference` and `reflect.Array`."""

from jglass.areas import layout
from jglass.areas.layout import ClassRecord, ThreadRecord
from jglass.codegen.values import BOOL, INT, LONG, REF, Value
from jglass.engine.bytecodes.objects import allocate_array, allocate_instance
from jglass.engine.frame import Call
from jglass.engine.intrinsics import intrinsic
from jglass.engine.operations import Effect, JavaCode, operation, out_of_line
from jglass.engine.operations.allocation import array_size, new_array, new_instance
from jglass.engine.operations.objects import (
    address_of,
    array_length,
    card_of,
    class_of,
    class_of_mirror,
    constant_object,
    current,
    identity_hash,
    load_element,
    load_field,
    metadata,
    mirror_of,
    setting,
    store_field,
)
from jglass.engine.operations.types import is_instance, is_subtype


def is_array(klass: Value) -> Value:
    return metadata(ClassRecord, "component", klass).differs(0)


def dirty_cards(code: JavaCode, start: Value, size: Value) -> None:
    code.fill(card_of(start) + layout.CARD_TABLE, 1, card_of(start + size - 1) + 1 - card_of(start), "card")


@operation(Effect.WRITES)
def copy_elements(
    code: JavaCode, shape: Value, shift: Value, source: Value, start: Value, target: Value, at: Value, count: Value
) -> None:
    def element(array: Value, index: Value) -> Value:
        return address_of(code, array) + layout.ELEMENTS_OFFSET + (index.unsigned(LONG) << shift.unsigned(LONG))

    destination, size = element(target, at), count.unsigned(LONG) << shift.unsigned(LONG)
    code.move(destination, element(source, start), size)
    with code.when(shape.equals(layout.SHAPE_REFERENCE_ARRAY)):
        dirty_cards(code, destination, size)


@operation(Effect.LEAVES, REF)
def copy_object(code: JavaCode, original: Value, site: Value) -> Value:
    klass = class_of(original)
    record = code.view(ClassRecord, klass)
    copy, size = code.variable(original.like(0)), code.variable(record.instance_size.unsigned(LONG))
    with code.block() as allocated:
        with code.when(is_array(klass)):
            length = array_length(original)
            size.set(array_size(record.element_shift, length))
            copy.set(new_array(klass, record.element_shift, length, site))
            code.jump(allocated)
        copy.set(new_instance(klass, record.allocation_size, site))
    copy_body(code, copy, original, size)
    return copy.get()


def copy_body(code: JavaCode, copy: Value, original: Value, size: Value) -> None:
    body, body_size = address_of(code, copy) + layout.HEADER_SIZE, size - layout.HEADER_SIZE
    code.move(body, address_of(code, original) + layout.HEADER_SIZE, body_size)
    with code.when(code.view(ClassRecord, class_of(original)).shape.differs(layout.SHAPE_PRIMITIVE_ARRAY)):
        dirty_cards(code, body, body_size)


@intrinsic("java/lang/Object", "getClass()Ljava/lang/Class;")
def get_class(call: Call, this: Value) -> Value:
    return mirror_of(class_of(this))


@intrinsic("java/lang/Object", "hashCode()I")
def hash_code(call: Call, this: Value) -> Value:
    return identity_hash(this)


@intrinsic("java/lang/System", "identityHashCode(Ljava/lang/Object;)I", static=True)
def identity_hash_code(call: Call, value: Value) -> Value:
    call.assume(value.differs(0))
    return identity_hash(value)


@intrinsic("java/lang/Object", "clone()Ljava/lang/Object;")
def clone(call: Call, this: Value) -> Value:
    call.assume((metadata(ClassRecord, "flags", class_of(this)) & layout.CLASS_CLONEABLE).differs(0))
    return copy_object(this, call.site())


@intrinsic("java/lang/System", "arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V", static=True)
def arraycopy(call: Call, source: Value, start: Value, target: Value, at: Value, count: Value) -> None:
    call.assume(source.differs(0) & target.differs(0))
    source_class, target_class = class_of(source), class_of(target)
    call.assume(is_array(target_class) & is_array(source_class) & ((start | at | count) >= 0))
    call.assume((count <= array_length(source) - start) & (count <= array_length(target) - at))
    call.assume(elements_fit(source_class, target_class, source, start, count))
    shape, shift = (metadata(ClassRecord, field, target_class) for field in ("shape", "element_shift"))
    copy_elements(shape, shift, source, start, target, at, count)


@operation(Effect.READS, BOOL)
def elements_fit(
    code: JavaCode, source_class: Value, target_class: Value, source: Value, start: Value, count: Value
) -> Value:
    """Whether this range of an array may be stored into an array of the target class."""
    fit = code.variable(source_class.equals(target_class))
    with code.when(~fit):
        fit.set(other_elements_fit(code, source_class, target_class, source, start, count))
    return fit.get()


@out_of_line(BOOL, INT, INT, REF, INT, INT)
def other_elements_fit(
    code: JavaCode, source_class: Value, target_class: Value, source: Value, start: Value, count: Value
) -> Value:
    fit = code.variable(is_subtype(source_class, target_class))
    with code.block() as decided:
        shapes = [
            code.view(ClassRecord, klass).shape.equals(layout.SHAPE_REFERENCE_ARRAY)
            for klass in (source_class, target_class)
        ]
        code.jump_if(fit | ~(shapes[0] & shapes[1]), decided)
        component = code.view(ClassRecord, target_class).component
        with code.each(start, start + count) as index:
            code.jump_if(~is_instance(load_element("L", source, index), component, True), decided)
        fit.set(1)
    return fit.get()


@intrinsic(
    "java/lang/Thread", "currentThread()Ljava/lang/Thread;", "currentCarrierThread()Ljava/lang/Thread;", static=True
)
def current_thread(call: Call) -> Value:
    return constant_object(metadata(ThreadRecord, "thread_object", call.constant(layout.THREAD_ADDRESS)))


@intrinsic("java/lang/Thread", "scopedValueCache()[Ljava/lang/Object;", static=True)
def scoped_value_cache(call: Call) -> Value:
    offset = setting(call.builder, "scoped_cache_offset")
    return load_field("L", current_thread(call), offset)


@intrinsic("java/lang/ref/Reference", "refersTo0(Ljava/lang/Object;)Z")
@intrinsic("java/lang/ref/PhantomReference", "refersTo0(Ljava/lang/Object;)Z")
def refers_to(call: Call, this: Value, candidate: Value) -> Value:
    offset = setting(call.builder, "referent_offset")
    return load_field("L", this, offset).equals(candidate).unsigned(INT)


@intrinsic("java/lang/ref/Reference", "clear0()V")
@intrinsic("java/lang/ref/PhantomReference", "clear0()V")
def clear_reference(call: Call, this: Value) -> None:
    store_field("L", this, setting(call.builder, "referent_offset"), call.constant(0, REF))


@intrinsic("java/lang/reflect/Array", "newArray(Ljava/lang/Class;I)Ljava/lang/Object;", static=True)
def reflect_new_array(call: Call, component: Value, length: Value) -> Value:
    array_class = current(ClassRecord, "array_class", class_of_mirror(call.not_null(component)))
    call.assume(array_class.differs(0))
    return allocate_array(call, array_class, length)


@intrinsic("java/lang/reflect/Array", "getLength(Ljava/lang/Object;)I", static=True)
def reflect_length(call: Call, array: Value) -> Value:
    call.assume(is_array(class_of(call.not_null(array))))
    return array_length(array)


@intrinsic("jdk/internal/misc/Unsafe", "allocateInstance(Ljava/lang/Class;)Ljava/lang/Object;")
def unsafe_allocate_instance(call: Call, unsafe: Value, mirror: Value) -> Value:
    klass = class_of_mirror(call.not_null(mirror))
    call.assume(current(ClassRecord, "initializer", klass).equals(layout.CLASS_INITIALIZED))
    call.assume(metadata(ClassRecord, "allocation_size", klass).differs(layout.NEVER_INLINE))
    return allocate_instance(call, klass)
