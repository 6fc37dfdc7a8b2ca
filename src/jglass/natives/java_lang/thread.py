"""`Thread`."""

from dataclasses import dataclass

from jglass.areas.classes import Class
from jglass.areas.handles import Handle
from jglass.areas.method_area import MethodArea
from jglass.areas.throwing import Throw, Thrown
from jglass.areas.walker import ALL_FRAMES
from jglass.engine.callers import Callers
from jglass.loading.field_layout import SCOPED_CACHE
from jglass.loading.java import Java
from jglass.natives.java_lang.throwable import ThrowableNatives
from jglass.natives.registry import native
from jglass.options import Options
from jglass.threads.lifecycle import THREAD, Threads
from jglass.threads.monitors import Monitors
from jglass.threads.scheduler import Scheduler
from jglass.threads.thread import Status

_MILLISECOND = 1_000_000
_FIRST_FREE_ID = 4
"""The library numbers the main thread itself: 1 in JDK 21, and 3 in JDK 25."""


@dataclass(frozen=True)
class ThreadNatives:
    threads: Threads
    scheduler: Scheduler
    monitors: Monitors
    callers: Callers
    traces: ThrowableNatives
    java: Java
    method_area: MethodArea
    options: Options

    @native(THREAD, "start0()V")
    def start(self, this: Handle) -> None:
        self.threads.start(this)

    @native(THREAD, "isAlive()Z")
    def is_alive(self, this: Handle) -> bool:
        return self.threads.of(this) is not None

    @native(THREAD, "yield()V", "yield0()V")
    def yield_now(self) -> None:
        self.scheduler.yield_now()

    @native(THREAD, "sleep(J)V")
    def sleep_millis(self, millis: int) -> None:
        self.sleep(millis * _MILLISECOND)

    @native(THREAD, "sleep0(J)V", "sleepNanos0(J)V")
    def sleep(self, nanos: int) -> None:
        if nanos < 0:
            raise Throw("IllegalArgumentException", "timeout value is negative")
        scheduler, thread = self.scheduler, self.scheduler.current
        deadline = scheduler.clock.nanos() + nanos
        while not thread.is_interrupted:
            scheduler.suspend(Status.SLEEPING, deadline, interruptible=True)
            if scheduler.clock.nanos() >= deadline:
                break
        if thread.take_interrupt():
            raise Throw("InterruptedException", "sleep interrupted")

    @native(THREAD, "interrupt0()V")
    def interrupt(self, this: Handle) -> None:
        if thread := self.threads.of(this):
            self.scheduler.interrupt(thread)

    @native(THREAD, "getThreads()[Ljava/lang/Thread;")
    def all_threads(self) -> list[Handle]:
        return [thread.object for thread in self.threads.alive()]

    @native(THREAD, "dumpThreads([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;")
    def dump_threads(self, wanted: Handle) -> list[list[Handle] | None]:
        return [self.trace(each) for each in wanted.to_list()]

    def trace(self, java_object: Handle) -> list[Handle] | None:
        thread = self.threads.of(java_object)
        limit = self.options.max_java_stack_trace_depth or ALL_FRAMES
        return self.traces.elements(self.callers.frames(thread.stack.record.frame, limit)) if thread else None

    @native(THREAD, "getStackTrace0()Ljava/lang/Object;")
    def stack_trace(self, this: Handle) -> Handle | None:
        return self.java.value(self.trace(this), "[Ljava/lang/StackTraceElement;")

    @native(THREAD, "stop0(Ljava/lang/Object;)V")
    def stop(self, this: Handle, throwable: Handle) -> None:
        thread = self.threads.of(this)
        if thread is self.scheduler.current:
            raise Thrown(throwable)
        if thread is None:
            this["stillborn"] = True
        else:
            thread.stopped_by, this["interrupted"] = throwable, True
            self.scheduler.interrupt(thread)

    @native(THREAD, "suspend0()V")
    def suspend(self, this: Handle) -> None:
        if thread := self.threads.of(this):
            self.scheduler.hold(thread)

    @native(THREAD, "resume0()V")
    def resume(self, this: Handle) -> None:
        if thread := self.threads.of(this):
            self.scheduler.release(thread)

    @native(THREAD, "getNextThreadIdOffset()J")
    def next_id_address(self) -> int:
        return self.method_area.arena.store(_FIRST_FREE_ID.to_bytes(8, "little"))

    @native(THREAD, "setScopedValueCache([Ljava/lang/Object;)V")
    def set_scoped_value_cache(self, cache: Handle | None) -> None:
        """An intrinsic reads it."""
        self.scheduler.current.object[SCOPED_CACHE] = cache

    @native(THREAD, "findScopedValueBindings()Ljava/lang/Object;")
    def find_scoped_value_bindings(self) -> Handle | None:
        """HotSpot drops the field after a stack overflow, and then searches the stack. Here it stays."""
        return self.scheduler.current.object["scopedValueBindings"]

    @native(THREAD, "ensureMaterializedForStackWalk(Ljava/lang/Object;)V")
    def ensure_materialized(self) -> None:
        """Passing the object to a native is all that is asked."""

    @native("java/lang/SecurityManager", "getClassContext()[Ljava/lang/Class;")
    def class_context(self) -> list[Class]:
        return list(self.callers.classes(skip=1))

    @native(THREAD, "setPriority0(I)V", "setNativeName(Ljava/lang/String;)V", "clearInterruptEvent()V")
    def tell_the_operating_system(self) -> None:
        """It does not know green threads."""
