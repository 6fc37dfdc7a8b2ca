"""Arrays and direct buffers."""

from functools import partial

from jglass.areas.layout import ELEMENTS_OFFSET, ClassRecord
from jglass.codegen.values import INT, LONG, Value
from jglass.engine.exits import Exit
from jglass.engine.operations.allocation import new_array
from jglass.engine.operations.objects import (
    address_of,
    array_length,
    class_of,
    load_element,
    load_field,
    store_element,
)
from jglass.engine.operations.types import is_instance
from jglass.natives.jni.staged.code import JniCode, dereference, staged
from jglass.natives.jni.table import PRIMITIVE_TYPES

_COMMIT, _ABORT = 1, 2


def _for_each_type(pattern: str) -> list[str]:
    return [pattern.replace("*", name) for name in PRIMITIVE_TYPES]


def first_element(code: JniCode, array: Value) -> Value:
    return address_of(code, array) + ELEMENTS_OFFSET


def _bytes(code: JniCode, array: Value, count: Value) -> Value:
    return count.unsigned(LONG) << code.view(ClassRecord, class_of(array)).element_shift.unsigned(LONG)


@staged("GetArrayLength")
def length(code: JniCode, array: Value) -> Value:
    return array_length(code.object(array))


def new_primitives(code: JniCode, letter: str, count: Value) -> Value:
    with code.when(count < 0, likely=False):
        code.fail(Exit.NEGATIVE_SIZE, count)
    klass = code.load(INT, code.facts.array_classes, 4 * list(PRIMITIVE_TYPES.values()).index(letter))
    return new_array(klass, code.view(ClassRecord, klass).element_shift, count, code.thread.site)


def new_primitive_array(letter: str, code: JniCode, count: Value) -> Value:
    return code.local(new_primitives(code, letter, count.unsigned(INT)))


for _name, _letter in PRIMITIVE_TYPES.items():
    staged(f"New{_name}Array")(partial(new_primitive_array, _letter))


def _checked_index(code: JniCode, array: Value, word: Value) -> Value:
    index = word.unsigned(INT)
    with code.when(~index.below(array_length(array)), likely=False):
        code.fail(Exit.BAD_INDEX, index, array_length(array))
    return index


@staged("GetObjectArrayElement")
def element(code: JniCode, jarray: Value, index: Value) -> Value:
    array = code.object(jarray)
    return code.local(load_element("L", array, _checked_index(code, array, index)))


@staged("SetObjectArrayElement")
def set_element(code: JniCode, jarray: Value, index: Value, jobject: Value) -> None:
    array, value = code.object(jarray), dereference(code, jobject)
    index = _checked_index(code, array, index)
    with code.when(~is_instance(value, code.view(ClassRecord, class_of(array)).component, True), likely=False):
        code.fail("refuse_store", jarray, index, jobject)
    store_element("L", array, index, value)


def _region(code: JniCode, jarray: Value, start: Value, count: Value) -> tuple[Value, Value]:
    """Its address and size."""
    array, start, count = code.object(jarray), start.unsigned(INT), count.unsigned(INT)
    with code.when(((start | count) < 0) | (start > array_length(array) - count), likely=False):
        code.fail("refuse_region", jarray, start, count)
    return first_element(code, array) + _bytes(code, array, start), _bytes(code, array, count)


@staged(*_for_each_type("Get*ArrayRegion"))
def read_region(code: JniCode, array: Value, start: Value, count: Value, buffer: Value) -> None:
    code.move(buffer, *_region(code, array, start, count))


@staged(*_for_each_type("Set*ArrayRegion"))
def write_region(code: JniCode, array: Value, start: Value, count: Value, buffer: Value) -> None:
    address, size = _region(code, array, start, count)
    code.move(address, buffer, size)


@staged(*_for_each_type("Get*ArrayElements"))
def copy_elements(code: JniCode, jarray: Value, is_copy: Value) -> Value:
    array = code.object(jarray)
    size = _bytes(code, array, array_length(array))
    copy = code.malloc(size)
    code.move(copy, first_element(code, array), size)
    code.tell_if_copied(is_copy, True)
    return copy


@staged(*_for_each_type("Release*ArrayElements"))
def release_elements(code: JniCode, jarray: Value, copy: Value, mode: Value) -> None:
    array = code.object(jarray)
    with code.when(mode.unsigned(INT).differs(_ABORT)):
        code.move(first_element(code, array), copy, _bytes(code, array, array_length(array)))
    with code.when(mode.unsigned(INT).differs(_COMMIT)):
        code.call("free", None, copy)


@staged("GetPrimitiveArrayCritical")
def pin(code: JniCode, jarray: Value, is_copy: Value) -> Value:
    array = code.object(jarray)
    code.state.critical_regions += 1
    code.tell_if_copied(is_copy, False)
    return first_element(code, array)


@staged("ReleasePrimitiveArrayCritical")
def unpin(code: JniCode) -> None:
    with code.when(code.state.critical_regions > 0):
        code.state.critical_regions -= 1


def _of_direct_buffer(code: JniCode, jobject: Value, letter: str, offset: Value, otherwise: int) -> Value:
    buffer = dereference(code, jobject)
    with code.when(~is_instance(buffer, code.facts.direct_buffer_class, False), likely=False):
        code.finish(code.constant(LONG, otherwise))
    return load_field(letter, buffer, offset)


@staged("GetDirectBufferAddress")
def buffer_address(code: JniCode, buffer: Value) -> Value:
    return _of_direct_buffer(code, buffer, "J", code.facts.address_offset, 0)


@staged("GetDirectBufferCapacity")
def buffer_capacity(code: JniCode, buffer: Value) -> Value:
    return _of_direct_buffer(code, buffer, "I", code.facts.capacity_offset, -1)
