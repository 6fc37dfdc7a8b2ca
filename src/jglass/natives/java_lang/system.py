"""`System`, `Runtime` and `Shutdown`."""

import os
from dataclasses import dataclass

from jglass.areas.classes import Class
from jglass.areas.handles import Handle
from jglass.areas.heap import Heap
from jglass.areas.throwing import Throw
from jglass.gc.collector import SerialCollector
from jglass.loading.java import Java
from jglass.natives.registry import native
from jglass.options import Options
from jglass.threads.scheduler import Scheduler

SYSTEM, RUNTIME = "java/lang/System", "java/lang/Runtime"


@dataclass(frozen=True)
class SystemNatives:
    java: Java
    scheduler: Scheduler
    heap: Heap
    collector: SerialCollector
    options: Options

    @native(SYSTEM, "setIn0(Ljava/io/InputStream;)V")
    def set_in(self, stream: Handle | None) -> None:
        self.java.klass(SYSTEM)["in"] = stream

    @native(SYSTEM, "setOut0(Ljava/io/PrintStream;)V")
    def set_out(self, stream: Handle | None) -> None:
        self.java.klass(SYSTEM)["out"] = stream

    @native(SYSTEM, "setErr0(Ljava/io/PrintStream;)V")
    def set_err(self, stream: Handle | None) -> None:
        self.java.klass(SYSTEM)["err"] = stream

    @native(SYSTEM, "currentTimeMillis()J")
    def current_time_millis(self) -> int:
        return self.scheduler.clock.wall_nanos() // 1_000_000

    @native(SYSTEM, "nanoTime()J")
    def nano_time(self) -> int:
        return self.scheduler.clock.nanos()

    @native(SYSTEM, "identityHashCode(Ljava/lang/Object;)I")
    def hash_of_null(self) -> int:
        """The intrinsic answers for every object."""
        return 0

    @native(SYSTEM, "mapLibraryName(Ljava/lang/String;)Ljava/lang/String;")
    def map_library_name(self, name: str) -> str:
        return f"lib{name}.so"

    @native(SYSTEM, "arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V")
    def refuse_arraycopy(self, source: Handle, start: int, target: Handle, at: int, count: int) -> None:
        """The intrinsic makes every copy that can succeed, so this finds what is wrong."""
        for role, array in (("source", source), ("destination", target)):
            if array.klass.component is None:
                raise Throw("ArrayStoreException", f"arraycopy: {role} type {array.klass.java_name} is not an array")
        if source.klass.element_kind != target.klass.element_kind:
            mismatch = f"can not copy {_elements(source.klass)}[] into {_elements(target.klass)}[]"
            raise Throw("ArrayStoreException", f"arraycopy: type mismatch: {mismatch}")
        for problem, is_wrong, array in (
            (f"source index {start}", start < 0, source),
            (f"destination index {at}", at < 0, target),
            (None, count < 0, source),
            (f"last source index {start + count}", start + count > source.length, source),
            (f"last destination index {at + count}", at + count > target.length, target),
        ):
            if is_wrong:
                where = f"{problem} out of bounds for {_elements(array.klass)}[{array.length}]"
                raise Throw(
                    "ArrayIndexOutOfBoundsException",
                    f"arraycopy: {where if problem else f'length {count} is negative'}",
                )
        self._copy_until_mismatch(source, start, target, at)

    def _copy_until_mismatch(self, source: Handle, start: int, target: Handle, at: int) -> None:
        given, wanted = source.klass.component, target.klass.component
        assert given and wanted
        while (element := source[start]) is None or element.klass.is_subtype_of(wanted):
            target[at] = element
            start, at = start + 1, at + 1
        if wanted.is_subtype_of(given):
            problem = f"element type mismatch: can not cast one of the elements of {given.java_name}[] "
            problem += f"to the type of the destination array, {wanted.java_name}"
        else:
            problem = f"type mismatch: can not copy {given.java_name}[] into {wanted.java_name}[]"
        raise Throw("ArrayStoreException", f"arraycopy: {problem}")

    @native(RUNTIME, "availableProcessors()I")
    def available_processors(self) -> int:
        return self.options.active_processor_count or len(os.sched_getaffinity(0))

    @native(RUNTIME, "freeMemory()J")
    def free_memory(self) -> int:
        return self.heap.capacity - self.heap.used

    @native(RUNTIME, "totalMemory()J")
    def total_memory(self) -> int:
        return self.heap.capacity

    @native(RUNTIME, "maxMemory()J")
    def max_memory(self) -> int:
        return self.heap.max_capacity

    @native(RUNTIME, "gc()V")
    def gc(self) -> None:
        if not self.options.disable_explicit_gc:
            self.collector.collect("System.gc()")
            self.scheduler.yield_now()  # Programs expect the reference handler to be prompt, as on a second core.

    @native("java/lang/Shutdown", "beforeHalt()V")
    def before_halt(self) -> None:
        pass

    @native("java/lang/Shutdown", "halt0(I)V")
    def halt(self, status: int) -> None:
        self.scheduler.halt(status & 0xFF)


def _elements(array_class: Class) -> str:
    component = array_class.component
    return component.name if component and component.is_primitive else "object array"
