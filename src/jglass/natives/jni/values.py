"""The JNI functions of strings, arrays and exceptions that are not machine code."""

from contextlib import suppress
from dataclasses import dataclass

from jglass.areas.classes import Class
from jglass.areas.handles import Handle
from jglass.areas.log import open_target
from jglass.areas.objects import Objects, text_of
from jglass.areas.state import running
from jglass.areas.throwing import JavaError, Throw
from jglass.classfile import mutf8
from jglass.codegen.memory import libc, u8, u32
from jglass.engine.interpreter.routine import FRAME_SIZE
from jglass.loading.java import Java
from jglass.loading.loaders import ClassLoaders
from jglass.natives.jni.records import HIGH_HALF
from jglass.natives.jni.requests import Pointer, serves
from jglass.threads.scheduler import Scheduler


@dataclass(frozen=True)
class ValueFunctions:
    java: Java
    objects: Objects
    loaders: ClassLoaders
    scheduler: Scheduler

    # Strings.

    @serves("NewStringUTF")
    def from_utf(self, text: str) -> Handle:
        return self.objects.string(text)

    @serves("GetStringUTFChars")
    def utf(self, string: Handle, is_copy: Pointer) -> int:
        return _copy(mutf8.encode(text_of(string)) + b"\0", is_copy)

    @serves("GetStringUTFLength")
    def utf_length(self, string: Handle) -> int:
        return len(mutf8.encode(text_of(string)))

    @serves("GetStringRegion")
    def region(self, string: Handle, start: int, count: int, buffer: Pointer) -> None:
        _write(buffer, _region(string, start, count))

    @serves("GetStringUTFRegion")
    def utf_region(self, string: Handle, start: int, count: int, buffer: Pointer) -> None:
        data = mutf8.encode(_region(string, start, count).decode("utf-16-le", "surrogatepass"))
        if buffer:
            _write(buffer, data + b"\0")

    # Arrays.

    @serves("NewObjectArray")
    def new_array(self, length: int, component: Class, initial: Handle | None) -> Handle:
        array = self.objects.array(self.loaders.array_of(self.java.klass(component)), length)
        for index in range(length if initial else 0):
            array[index] = initial
        return array

    @serves("refuse_region")
    def refuse_region(self, array: Handle, start: int, count: int) -> None:
        beyond = f"Array region {start}..{start + count} out of bounds for length {array.length}"
        raise Throw("ArrayIndexOutOfBoundsException", f"Length {count} is negative" if count < 0 else beyond)

    @serves("refuse_store")
    def refuse_store(self, array: Handle, index: int, value: Handle) -> None:
        place = array.klass.source_name.replace("[]", f"[{index}]", 1)
        raise Throw("ArrayStoreException", f"type mismatch: can not store {value.klass.java_name} to {place}")

    @serves("IsVirtualThread")
    def is_virtual(self, thread: Handle | None) -> bool:
        return thread is not None and any(
            each.name == "java/lang/BaseVirtualThread" for each in thread.klass.supertypes
        )

    # Exceptions.

    @serves("ThrowNew")
    def throw_new(self, klass: Class, message: str | None) -> None:
        arguments = ("()V",) if message is None else ("(Ljava/lang/String;)V", message)
        throwable = self.java.new(klass, *arguments)
        u32[_pending()] = throwable.reference

    @serves("ExceptionDescribe")
    def describe(self) -> None:
        if reference := u32[_pending()]:
            throwable, u32[_pending()] = Handle(reference), 0
            open_target("stderr")(f'Exception in thread "{self.scheduler.current.name}" ')
            with suppress(JavaError):
                self.java.call(throwable, "printStackTrace()V")


def _pending() -> int:
    """The index in `u32` of the pending exception."""
    return (running.frame + FRAME_SIZE + HIGH_HALF) >> 2


def _region(string: Handle, start: int, count: int) -> bytes:
    data, shift = string["value"].bytes(), string["coder"]
    if start < 0 or count < 0 or start + count > len(data) >> shift:
        raise Throw("StringIndexOutOfBoundsException")
    part = data[start << shift : start + count << shift]
    return part.tobytes() if shift else str(part, "latin-1").encode("utf-16-le")


def _write(address: int, data: bytes) -> None:
    u8[address : address + len(data)] = data


def _copy(data: bytes, is_copy: int) -> int:
    """C gives it back to `free`."""
    if address := libc.malloc(len(data)):
        _write(address, data)
        if is_copy:
            u8[is_copy] = 1
    return address
