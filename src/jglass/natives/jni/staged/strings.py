"""Strings in UTF-16, and in modified UTF-8 as far as they are ASCII. Python has the rest of that."""

from jglass.areas.layout import ClassRecord
from jglass.codegen.values import BYTE, INT, LONG, REF, SHORT, Value
from jglass.engine.operations import from_word
from jglass.engine.operations.allocation import new_instance
from jglass.engine.operations.objects import (
    array_length,
    load_field,
    store_field,
)
from jglass.natives.jni.staged.arrays import first_element, new_primitives
from jglass.natives.jni.staged.code import JniCode, ask_python, staged


def _contents(code: JniCode, jstring: Value) -> tuple[Value, Value]:
    """A string's bytes, and 1 if two of them make each character."""
    string = code.object(jstring)
    return load_field("L", string, code.facts.value_offset), load_field("B", string, code.facts.coder_offset)


def _is_ascii(code: JniCode, start: Value, size: Value) -> Value:
    """And free of NUL, which takes two bytes in modified UTF-8."""
    least = code.variable(code.constant(BYTE, 1))
    with code.each(start, start + size) as at:
        byte = code.load(BYTE, at)
        least.set((byte < least).select(byte, least))
    return least > 0


@staged("GetStringLength")
def string_length(code: JniCode, jstring: Value) -> Value:
    value, coder = _contents(code, jstring)
    return array_length(value) >> coder


def _ascii_or_python(code: JniCode, jstring: Value) -> tuple[Value, Value]:
    """The address and number of the string's characters. For any other string, the function is left to Python."""
    value, coder = _contents(code, jstring)
    size = array_length(value).unsigned(LONG)
    with code.when(coder.differs(0) | ~_is_ascii(code, first_element(code, value), size), likely=False):
        code.finish(ask_python(code, code.function, *code.arguments[:2]))
    return first_element(code, value), size


@staged("GetStringUTFLength", "GetStringUTFLengthAsLong")
def utf_length(code: JniCode, jstring: Value) -> Value:
    return _ascii_or_python(code, jstring)[1]


@staged("GetStringUTFChars")
def utf_chars(code: JniCode, jstring: Value, is_copy: Value) -> Value:
    start, size = _ascii_or_python(code, jstring)
    copy = code.malloc(size)
    code.move(copy, start, size)
    code.store(code.constant(BYTE, 0), copy, size)
    code.tell_if_copied(is_copy, True)
    return copy


@staged("ReleaseStringUTFChars", "ReleaseStringChars", "ReleaseStringCritical")
def release_chars(code: JniCode, jstring: Value, copy: Value) -> None:
    code.call("free", None, copy)


@staged("NewStringUTF")
def new_string(code: JniCode, text: Value) -> Value:
    with code.when(text.equals(0), likely=False):
        code.finish(text)
    size = code.call("strlen", LONG, text)
    with code.when(~_is_ascii(code, text, size), likely=False):
        code.finish(code.local(from_word(ask_python(code, "NewStringUTF", text), REF)))
    value = new_primitives(code, "B", size.unsigned(INT))
    code.move(first_element(code, value), text, size)
    return _string_of(code, value, code.constant(INT, 0))


@staged("NewString")
def from_units(code: JniCode, units: Value, word: Value) -> Value:
    count, bits = word.unsigned(INT), code.variable(code.constant(SHORT, 0))
    with code.each(units, units + count.to(LONG) * 2, 2) as at:
        bits.set(bits | code.load(SHORT, at))
    coder = (bits.unsigned(INT) > 0xFF).unsigned(INT)
    value = new_primitives(code, "B", count << coder)
    _copy_units(code, first_element(code, value), coder, units, code.constant(INT, 1), count)
    return _string_of(code, value, coder)


@staged("GetStringChars", "GetStringCritical")
def unit_chars(code: JniCode, jstring: Value, is_copy: Value) -> Value:
    value, coder = _contents(code, jstring)
    count = array_length(value) >> coder
    size = count.unsigned(LONG) * 2
    copy = code.malloc(size + 2)
    _copy_units(code, copy, code.constant(INT, 1), first_element(code, value), coder, count)
    code.store(code.constant(SHORT, 0), copy, size)
    code.tell_if_copied(is_copy, True)
    return copy


def _copy_units(code: JniCode, target: Value, target_coder: Value, source: Value, coder: Value, count: Value) -> None:
    count = count.unsigned(LONG)
    with code.when(coder.equals(target_coder)):
        code.move(target, source, count << coder.unsigned(LONG))
    with code.when(coder < target_coder), code.each(code.constant(LONG, 0), count) as index:
        code.store(code.load(BYTE, source, index).unsigned(SHORT), target, index * 2)
    with code.when(coder > target_coder), code.each(code.constant(LONG, 0), count) as index:
        code.store(code.load(BYTE, source, index * 2), target, index)


def _string_of(code: JniCode, value: Value, coder: Value) -> Value:
    klass = code.facts.string_class
    string = new_instance(klass, code.view(ClassRecord, klass).allocation_size, code.thread.site)
    store_field("L", string, code.facts.value_offset, value)
    store_field("B", string, code.facts.coder_offset, coder)
    return code.local(string)
