"""`Thread`."""

from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.engine.callers import Callers
from jglass.natives.java_lang.throwable import ThrowableNatives
from jglass.natives.registry import native
from jglass.threads.lifecycle import THREAD, Threads
from jglass.threads.monitors import Monitors
from jglass.threads.scheduler import Scheduler
from jglass.threads.thread import Status

_MILLISECOND = 1_000_000


@dataclass(frozen=True)
class ThreadNatives:
    threads: Threads
    scheduler: Scheduler
    monitors: Monitors
    callers: Callers
    traces: ThrowableNatives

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

    @native(THREAD, "holdsLock(Ljava/lang/Object;)Z")
    def holds_lock(self, value: Handle) -> bool:
        return self.monitors.holds(self.scheduler.current, value)

    @native(THREAD, "getThreads()[Ljava/lang/Thread;", "getAllThreads()[Ljava/lang/Thread;")
    def all_threads(self) -> list[Handle]:
        return [thread.object for thread in self.threads.alive()]

    @native(THREAD, "dumpThreads([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;")
    def dump_threads(self, wanted: Handle) -> list[list[Handle] | None]:
        threads = map(self.threads.of, wanted.to_list())
        return [thread and self.traces.elements(self.callers.frames(thread.stack.record.frame)) for thread in threads]

    @native(THREAD, "setPriority0(I)V", "setNativeName(Ljava/lang/String;)V", "clearInterruptEvent()V")
    def tell_the_operating_system(self) -> None:
        """It does not know green threads."""
