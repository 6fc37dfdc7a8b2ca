"""`Unsafe`: offsets, parking and classes. Its loads and stores are intrinsics."""

import os
from array import array
from dataclasses import dataclass

from jglass.areas.classes import Class
from jglass.areas.handles import Handle
from jglass.areas.layout import ELEMENTS_OFFSET
from jglass.areas.throwing import Throw, Thrown
from jglass.codegen.memory import u8
from jglass.loading.java import Java
from jglass.natives.java_lang.class_loader import ClassLoaderNatives
from jglass.natives.reflected import field_of
from jglass.natives.registry import native
from jglass.threads.lifecycle import Threads
from jglass.threads.scheduler import Scheduler
from jglass.threads.thread import Status

UNSAFE = "jdk/internal/misc/Unsafe"
_FIELD = "(Ljava/lang/reflect/Field;)"
_COPY = "Ljava/lang/Object;JLjava/lang/Object;JJ"


@dataclass(frozen=True)
class UnsafeNatives:
    java: Java
    scheduler: Scheduler
    threads: Threads
    class_loaders: ClassLoaderNatives

    @native(UNSAFE, "arrayBaseOffset0(Ljava/lang/Class;)I")
    def array_base_offset(self, this: Handle, klass: Class) -> int:
        self.array_index_scale(this, klass)
        return ELEMENTS_OFFSET

    @native(UNSAFE, "arrayIndexScale0(Ljava/lang/Class;)I")
    def array_index_scale(self, this: Handle, klass: Class) -> int:
        if klass.component is None:
            raise Throw("IllegalArgumentException", f"{klass.java_name} is not an array class")
        return 1 << klass.record.element_shift

    @native(UNSAFE, f"objectFieldOffset0{_FIELD}J")
    def instance_field_offset(self, this: Handle, reflected: Handle) -> int:
        return _offset(reflected, static=False)

    @native(UNSAFE, f"staticFieldOffset0{_FIELD}J")
    def static_field_offset(self, this: Handle, reflected: Handle) -> int:
        return _offset(reflected, static=True)

    @native(UNSAFE, f"staticFieldBase0{_FIELD}Ljava/lang/Object;")
    def static_field_base(self, this: Handle, reflected: Handle) -> Handle:
        _offset(reflected, static=True)
        return reflected["clazz"]

    @native(UNSAFE, "objectFieldOffset1(Ljava/lang/Class;Ljava/lang/String;)J")
    def named_field_offset(self, this: Handle, klass: Class, name: str) -> int:
        field = klass.declared_field(name)
        if field is None:
            raise Throw("InternalError", name)
        return field.offset

    @native(UNSAFE, "shouldBeInitialized0(Ljava/lang/Class;)Z")
    def should_be_initialized(self, this: Handle, klass: Class) -> bool:
        return not klass.is_initialized

    @native(UNSAFE, "ensureClassInitialized0(Ljava/lang/Class;)V")
    def ensure_initialized(self, this: Handle, klass: Class) -> None:
        self.java.klass(klass)

    @native(UNSAFE, "allocateInstance(Ljava/lang/Class;)Ljava/lang/Object;")
    def allocate_instance(self, this: Handle, klass: Class) -> Handle:
        return self.java.allocate_checked(klass)

    @native(UNSAFE, "park(ZJ)V")
    def park(self, unsafe: Handle, absolute: bool, time: int) -> None:
        scheduler, thread = self.scheduler, self.scheduler.current
        if not (thread.has_permit or thread.is_interrupted or time < 0 or (absolute and not time)):
            nanos = time * 1_000_000 - scheduler.clock.wall_nanos() if absolute else time
            deadline = scheduler.clock.nanos() + nanos if time else None
            scheduler.suspend(Status.TIMED_PARKED if time else Status.PARKED, deadline, interruptible=True)
        thread.has_permit = False

    @native(UNSAFE, "unpark(Ljava/lang/Object;)V")
    def unpark(self, unsafe: Handle, target: Handle | None) -> None:
        if thread := target and self.threads.of(target):
            thread.has_permit = True
            if thread.status in (Status.PARKED, Status.TIMED_PARKED):
                self.scheduler.resume(thread)

    @native(
        UNSAFE,
        "defineClass0(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;",
    )
    def define_class(
        self,
        this: Handle,
        name: str | None,
        data: Handle,
        start: int,
        length: int,
        loader: Handle | None,
        domain: Handle | None,
    ) -> Class:
        return self.class_loaders.define_from_array(loader, name, data, start, length, domain, None)

    @native(UNSAFE, "throwException(Ljava/lang/Throwable;)V")
    def throw_exception(self, this: Handle, throwable: Handle) -> None:
        raise Thrown(throwable)

    @native(UNSAFE, f"copySwapMemory0({_COPY}J)V")
    def copy_swap_memory(
        self, this: Handle, source: Handle | None, start: int, target: Handle | None, at: int, size: int, unit: int
    ) -> None:
        start, at = _address(source, start), _address(target, at)
        elements = array({2: "H", 4: "I", 8: "Q"}[unit], u8[start : start + size].tobytes())
        elements.byteswap()
        u8[at : at + size] = elements.tobytes()

    @native(UNSAFE, "getLoadAverage0([DI)I")
    def load_average(self, this: Handle, averages: Handle, count: int) -> int:
        averages.elements()[:count] = array("d", os.getloadavg()[:count])
        return count


def _address(base: Handle | None, offset: int) -> int:
    return offset if base is None else base.address + offset


def _offset(reflected: Handle, static: bool) -> int:
    field = field_of(reflected)
    if field.is_static != static:
        raise Throw("IllegalArgumentException")
    return field.offset
