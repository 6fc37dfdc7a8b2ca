"""Fields, and calls from C into Java. A `jfieldID` is its class << 32 | its offset."""

from collections.abc import Callable
from ctypes import sizeof
from functools import partial

from jglass.areas import layout
from jglass.areas.layout import SLOT_SIZE, ClassRecord
from jglass.codegen.values import BYTE, DOUBLE, FLOAT, INT, LONG, REF, Value
from jglass.engine.exits import Exit
from jglass.engine.interpreter.handlers import call_slot_entry
from jglass.engine.interpreter.routine import slots_taken
from jglass.engine.operations import STACK_KINDS, from_word
from jglass.engine.operations.allocation import new_instance
from jglass.engine.operations.objects import class_of, load, load_field, mirror_of, store_field
from jglass.engine.operations.types import either_method
from jglass.natives.jni.records import FLOAT_REGISTERS, INTEGER_REGISTERS, MethodIdRecord
from jglass.natives.jni.staged.code import JniCode, ask_python, dereference, staged
from jglass.natives.jni.staged.references import delete_local
from jglass.natives.jni.table import FIELD_TYPES, PRIMITIVE_TYPES

Reader = Callable[[str], Value]
"""Generates the reading of the next argument, given its letter. A reference is read as its `jobject`."""


def _holder(code: JniCode, is_static: bool, jobject: Value, field: Value) -> Value:
    return mirror_of(field.shift_right_unsigned(32).unsigned(INT)) if is_static else code.object(jobject)


def get_field(letter: str, is_static: bool, code: JniCode, jobject: Value, field: Value) -> Value:
    value = load_field(letter, _holder(code, is_static, jobject, field), field.unsigned(INT))
    return code.local(value) if letter == "L" else value


def set_field(letter: str, is_static: bool, code: JniCode, jobject: Value, field: Value, word: Value) -> None:
    holder = _holder(code, is_static, jobject, field)
    word = code.float_bits if letter in "FD" else word
    value = dereference(code, word) if letter == "L" else from_word(word, STACK_KINDS[letter])
    store_field(letter, holder, field.unsigned(INT), value)


def _from_array(code: JniCode, values: Value) -> Reader:
    """Of `jvalue`s."""
    cursor = code.variable(values)

    def read(letter: str) -> Value:
        value = load(code, letter.replace("L", "J"), cursor.get(), 0, None)
        cursor.set(cursor + 8)
        return value.differs(0).unsigned(INT) if letter == "Z" else value

    return read


def _from_list(code: JniCode, va_list: Value) -> Reader:
    """As the System V ABI lays it out. The caller's list is left as it was."""
    integers, floats = (code.variable(code.load(INT, va_list, at).unsigned(LONG)) for at in (0, 4))
    on_stack, saved = code.variable(code.load(LONG, va_list, 8)), code.load(LONG, va_list, 16)

    def read(letter: str) -> Value:
        offset, step, end = (integers, 8, 8 * INTEGER_REGISTERS)
        if letter in "FD":
            offset, step, end = floats, 16, end + 16 * FLOAT_REGISTERS
        in_register = offset < end
        place = in_register.select(saved + offset, on_stack)
        offset.set(in_register.select(offset + step, offset))
        on_stack.set(in_register.select(on_stack.get(), on_stack + 8))
        return code.load(DOUBLE, place).to(FLOAT) if letter == "F" else _from_array(code, place)(letter)

    return read


def _call(code: JniCode, method: Value, receiver: Value | None, method_id: Value, read: Reader) -> Value:
    """The arguments go in the slots above the local references."""
    first = code.current.top
    slot, cursor = code.variable(first), code.variable(method_id + sizeof(MethodIdRecord))
    if receiver is not None:
        code.store_slots(receiver, first)
        slot.set(first + SLOT_SIZE)
    with code.loop() as done, code.block() as stored:
        letter = code.load(BYTE, cursor)
        code.jump_if(letter.equals(0), done)
        cursor.set(cursor + 1)
        for each in "ILJDFZBCS":
            with code.when(letter.equals(ord(each))):
                value = dereference(code, read(each)) if each == "L" else read(each)
                code.store_slots(value, slot)
                slot.set(slot + SLOT_SIZE * slots_taken(value.kind))
                code.jump(stored)
    code.publish_locals()
    word = call_slot_entry(code, method, first, code.current.frame)
    with code.when(code.thread.exception.differs(0), likely=False):
        code.pass_on_exception()
    return word


def _select(code: JniCode, receiver: Value, method_id: Value) -> Value:
    described = code.view(MethodIdRecord, method_id)
    target = code.variable(described.method)
    with code.when(described.is_exact.equals(0)), code.loop() as selected:
        target.set(either_method(class_of(receiver), described.method))
        code.jump_if(target.differs(0), selected, likely=True)
        code.leave(Exit.SELECT, class_of(receiver), described.method)
    return target.get()


def call_method(
    how: str, reader: Callable[[JniCode, Value], Reader], gives_object: bool, code: JniCode, *arguments: Value
) -> Value:
    method_id, values = arguments[2:4] if how == "Nonvirtual" else arguments[1:3]
    receiver = None if how == "Static" else code.object(arguments[0])
    target = code.view(MethodIdRecord, method_id).method
    if receiver is not None and how != "Nonvirtual":
        target = _select(code, receiver, method_id)
    word = _call(code, target, receiver, method_id, reader(code, values))
    return code.local(from_word(word, REF)) if gives_object else word


@staged("AllocObject")
def allocate(code: JniCode, jclass: Value) -> Value:
    klass = code.klass(jclass)
    record, jobject = code.view(ClassRecord, klass), code.variable(code.constant(LONG, 0))
    size = record.allocation_size
    with code.block() as done:
        with code.when(size.differs(layout.NEVER_INLINE) & record.initializer.equals(layout.CLASS_INITIALIZED)):
            jobject.set(code.local(new_instance(klass, size, code.thread.site)))
            code.jump(done)
        jobject.set(code.local(from_word(ask_python(code, "AllocObject", jclass), REF)))
    return jobject.get()


def construct(
    reader: Callable[[JniCode, Value], Reader], code: JniCode, jclass: Value, method_id: Value, values: Value
) -> Value:
    jobject, constructor = allocate(code, jclass), code.view(MethodIdRecord, method_id).method
    assert jobject is not None
    _call(code, constructor, dereference(code, jobject), method_id, reader(code, values))
    return jobject


@staged("NewDirectByteBuffer")
def new_buffer(code: JniCode, address: Value, capacity: Value) -> Value:
    method_id, arguments = code.facts.buffer_constructor.unsigned(LONG), code.scratch(16)
    code.store(address, arguments)
    code.store(capacity, arguments, 8)
    klass = code.view(layout.MethodRecord, code.view(MethodIdRecord, method_id).method).klass
    jclass = code.local(mirror_of(klass))
    jobject = construct(_from_array, code, jclass, method_id, arguments)
    delete_local(code, jclass)
    return jobject


def _declare_families() -> None:
    for name, letter in FIELD_TYPES.items():
        for how in ("", "Static"):
            staged(f"Get{how}{name}Field")(partial(get_field, letter, bool(how)))
            staged(f"Set{how}{name}Field")(partial(set_field, letter, bool(how)))
    for form, reader in (("V", _from_list), ("A", _from_array)):
        staged(f"NewObject{form}")(partial(construct, reader))
        for how in ("", "Nonvirtual", "Static"):
            # Every other result is a word, which goes back in both an integer and a float register.
            others = (f"Call{how}{name}Method{form}" for name in (*PRIMITIVE_TYPES, "Void"))
            staged(*others)(partial(call_method, how, reader, False))
            staged(f"Call{how}ObjectMethod{form}")(partial(call_method, how, reader, True))


_declare_families()
