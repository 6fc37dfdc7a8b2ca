"""Declares the JNI functions that are written in Python, and converts their arguments as their annotations ask."""

import ctypes
from collections.abc import Callable
from typing import Any, NewType, TypeVar, get_args

from jglass.areas.classes import Class, class_of_mirror
from jglass.areas.handles import Handle, narrow
from jglass.areas.throwing import Throw
from jglass.classfile import mutf8
from jglass.codegen.memory import u32

F = TypeVar("F", bound=Callable[..., Any])
Pointer = NewType("Pointer", int)
"""Or any other 64 bits. A plain `int` is a `jint`."""
Request = Callable[[list[int]], int]

declared: dict[str, Callable[..., Any]] = {}


def serves(*names: str) -> Callable[[F], F]:
    def declare(function: F) -> F:
        declared.update(dict.fromkeys(names, function))
        return function

    return declare


def text_at(address: int) -> str:
    """A C string. Bytes that are not modified UTF-8 are taken one by one, as HotSpot takes them."""
    data = ctypes.string_at(address)
    try:
        return mutf8.decode(data)
    except UnicodeDecodeError:
        return data.decode("latin-1")


def _object_at(jobject: int) -> Handle | None:
    return Handle(reference) if (reference := u32[jobject >> 2]) else None


def _class_at(jclass: int) -> Class | None:
    return (mirror := _object_at(jclass)) and class_of_mirror(mirror)  # type: ignore[return-value]


def _reader(annotation: Any) -> Callable[[int], Any]:
    if annotation is Pointer:
        return int
    if annotation is int:
        return lambda word: narrow(word, "I")
    kind, *none = get_args(annotation) or (annotation,)
    convert = {Handle: _object_at, Class: _class_at, str: text_at}[kind]

    def read(word: int) -> Any:
        value = convert(word) if word else None
        if value is None and not none:
            raise Throw("NullPointerException")
        return value

    return read


def bind(method: Any) -> Request:
    """From the arguments' words to the result's. An object is answered with its reference."""
    readers = [_reader(annotation) for name, annotation in method.__annotations__.items() if name != "return"]

    def call(words: list[int]) -> int:
        result = method(*[read(word) for read, word in zip(readers, words, strict=False)])
        if isinstance(result, Class):
            result = result.mirror
        return result.reference if isinstance(result, Handle) else (result or 0) & 0xFFFFFFFFFFFFFFFF

    return call
