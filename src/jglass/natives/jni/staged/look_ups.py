"""Remembers the answers to look-ups by name, which many libraries repeat at every call."""

from collections.abc import Callable
from ctypes import sizeof
from functools import partial
from typing import Any

from jglass.areas.layout import CLASS_INITIALIZED, ClassRecord, FrameRecord, MethodRecord
from jglass.codegen.values import INT, LONG, REF, Value
from jglass.engine.operations import from_word
from jglass.engine.operations.objects import class_of_mirror, mirror_of
from jglass.natives.jni.records import LOOK_UP_BITS, LookUpRecord
from jglass.natives.jni.staged.code import JniCode, ask_python, staged
from jglass.natives.jni.table import FUNCTIONS

_SPREAD = 0x61C8864680B583EB
"""2^64 over the square of the golden ratio: multiplying by it mixes every bit into the highest ones."""


def _remembered(
    code: JniCode, klass: Value, name: Value, descriptor: Value, ask: Callable[[], tuple[Value, Value]]
) -> Value:
    """`ask` gives the answer, and whether it will always be the same. The texts' addresses only choose the entry."""
    question = klass.unsigned(LONG) | FUNCTIONS.index(code.function) << 32
    index = (((question + name) * _SPREAD + descriptor) * _SPREAD).shift_right_unsigned(64 - LOOK_UP_BITS)
    entry: Any = code.view(LookUpRecord, code.facts.look_ups + index * sizeof(LookUpRecord))
    has_texts, answer = name.differs(0) & descriptor.differs(0), code.variable(entry.answer)
    with code.block() as done:
        with code.when(has_texts & entry.question.equals(question)):
            differences = code.call("strcmp", INT, entry.name, name) | code.call(
                "strcmp", INT, entry.descriptor, descriptor
            )
            code.jump_if(differences.equals(0), done)
        found, lasts = ask()
        answer.set(found)
        with code.when(has_texts & lasts):
            for field, text in (("name", name), ("descriptor", descriptor)):
                code.call("free", None, getattr(entry, field))
                setattr(entry, field, code.call("strdup", LONG, text))
            entry.question, entry.answer = (
                (entry.name.differs(0) & entry.descriptor.differs(0)).select(question, 0),
                found,
            )
    return answer.get()


def _is_initialized(code: JniCode, klass: Value) -> Value:
    """A look-up initialises the class, so until then it may have to wait or to fail."""
    return code.view(ClassRecord, klass).initializer.equals(CLASS_INITIALIZED)


@staged("FindClass")
def find_class(code: JniCode, name: Value) -> Value:
    """The loader of a native method's class is fixed. That for `JNI_OnLoad` or an attached thread is not."""
    caller = code.view(MethodRecord, code.view(FrameRecord, code.current.frame).descriptor).klass

    def ask() -> tuple[Value, Value]:
        klass = class_of_mirror(code.track(from_word(ask_python(code, "FindClass", name), REF)))
        is_a_method = caller.differs(code.view(MethodRecord, code.facts.services).klass)
        return klass.unsigned(LONG), is_a_method & _is_initialized(code, klass)

    return code.local(mirror_of(_remembered(code, caller, name, name, ask).unsigned(INT)))


def find_member(code: JniCode, jclass: Value, name: Value, descriptor: Value) -> Value:
    klass = code.klass(jclass)

    def ask() -> tuple[Value, Value]:
        return ask_python(code, code.function, jclass, name, descriptor), _is_initialized(code, klass)

    return _remembered(code, klass, name, descriptor, ask)


for _name in ("GetMethodID", "GetStaticMethodID", "GetFieldID", "GetStaticFieldID"):
    staged(_name)(partial(find_member))
