"""The thread bean."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter_ns
from weakref import WeakKeyDictionary

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.engine.callers import Callers
from jglass.gc.collector import SerialCollector
from jglass.loading.java import Java
from jglass.natives.java_lang.throwable import ThrowableNatives
from jglass.natives.monitoring.figures import UNDEFINED
from jglass.natives.monitoring.locks import Locks
from jglass.natives.registry import native
from jglass.natives.sun_management.vm_management import MANAGEMENT
from jglass.threads.lifecycle import Threads
from jglass.threads.scheduler import Scheduler
from jglass.threads.thread import JavaThread, Status

THREADS, INFO = "sun/management/ThreadImpl", "java/lang/management/ThreadInfo"
_NEW_INFO = (
    "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
    "[Ljava/lang/Object;[I[Ljava/lang/Object;)V"
)
_CURRENT_THREAD = 0
_IN_NATIVE = 0x00400000
_BLOCKED = (Status.BLOCKED,)
_WAITING = (Status.SLEEPING, Status.WAITING, Status.TIMED_WAITING, Status.PARKED, Status.TIMED_PARKED)


@dataclass
class ThreadBeanNatives:
    java: Java
    threads: Threads
    scheduler: Scheduler
    collector: SerialCollector
    callers: Callers
    traces: ThrowableNatives
    locks: Locks
    _times_contention: bool = field(init=False, default=False)
    _times_cpu: bool = field(init=False, default=True)
    _counts_allocation: bool = field(init=False, default=True)
    _stalled_before: WeakKeyDictionary[JavaThread, tuple[int, int]] = field(
        init=False, default_factory=WeakKeyDictionary
    )
    """The nanoseconds that each thread had been blocked and had waited when the timing began."""

    @native(MANAGEMENT, "getLiveThreadCount()I")
    def live(self) -> int:
        return len(self.threads.alive())

    @native(MANAGEMENT, "getDaemonThreadCount()I")
    def daemons(self) -> int:
        return sum(thread.is_daemon for thread in self.threads.alive())

    @native(MANAGEMENT, "getTotalThreadCount()J")
    def started(self) -> int:
        return self.scheduler.started_count

    @native(MANAGEMENT, "getPeakThreadCount()I")
    def peak(self) -> int:
        return max(self.scheduler.peak_count, self.live())

    @native(THREADS, "resetPeakThreadCount0()V")
    def reset_peak(self) -> None:
        self.scheduler.peak_count = self.live()

    @native(THREADS, "getThreads()[Ljava/lang/Thread;")
    def all_threads(self) -> list[Handle]:
        return [thread.object for thread in self.threads.alive()]

    # What is measured. It all costs so little that switching it off only hides it.

    @native(MANAGEMENT, "isThreadContentionMonitoringEnabled()Z")
    def times_contention(self) -> bool:
        return self._times_contention

    @native(THREADS, "setThreadContentionMonitoringEnabled0(Z)V")
    def time_contention(self, on: bool) -> None:
        self._times_contention = on

    @native(MANAGEMENT, "isThreadCpuTimeEnabled()Z")
    def times_cpu(self) -> bool:
        return self._times_cpu

    @native(THREADS, "setThreadCpuTimeEnabled0(Z)V")
    def time_cpu(self, on: bool) -> None:
        self._times_cpu = on

    @native(MANAGEMENT, "isThreadAllocatedMemoryEnabled()Z")
    def counts_allocation(self) -> bool:
        return self._counts_allocation

    @native(THREADS, "setThreadAllocatedMemoryEnabled0(Z)V")
    def count_allocation(self, on: bool) -> None:
        self._counts_allocation = on

    @native(THREADS, "resetContentionTimes0(J)V")
    def reset_contention_times(self, thread_id: int) -> None:
        for thread in self.threads.alive():
            if thread_id in (0, thread.object["tid"]):
                self._stalled_before[thread] = _nanos_in(thread, _BLOCKED), _nanos_in(thread, _WAITING)

    # Figures of one thread, or of several.

    @native(THREADS, "getThreadTotalCpuTime0(J)J", "getThreadUserCpuTime0(J)J")
    def cpu_time(self, thread_id: int) -> int:
        return self._measure(self.scheduler.cpu_time, thread_id)

    @native(THREADS, "getThreadTotalCpuTime1([J[J)V", "getThreadUserCpuTime1([J[J)V")
    def cpu_times(self, ids: Handle, results: Handle) -> None:
        self._measure_each(self.scheduler.cpu_time, ids, results)

    @native(THREADS, "getThreadAllocatedMemory0(J)J")
    def allocated(self, thread_id: int) -> int:
        return self._measure(self.scheduler.allocated_bytes, thread_id)

    @native(THREADS, "getThreadAllocatedMemory1([J[J)V")
    def allocated_by_each(self, ids: Handle, results: Handle) -> None:
        self._measure_each(self.scheduler.allocated_bytes, ids, results)

    @native(THREADS, "getTotalThreadAllocatedMemory()J")
    def allocated_by_all(self) -> int:
        return self.collector.bytes_allocated

    def _measure(self, figure: Callable[[JavaThread], int], thread_id: int) -> int:
        thread = self.scheduler.current if thread_id == _CURRENT_THREAD else self._with_ids([thread_id])[0]
        return figure(thread) if thread else UNDEFINED

    def _measure_each(self, figure: Callable[[JavaThread], int], ids: Handle, results: Handle) -> None:
        for index, thread in enumerate(self._with_ids(ids.to_list())):
            results[index] = figure(thread) if thread else UNDEFINED

    def _with_ids(self, ids: list[int]) -> list[JavaThread | None]:
        if any(thread_id <= 0 for thread_id in ids):
            raise Throw("IllegalArgumentException", "Invalid thread ID entry")
        alive = {thread.object["tid"]: thread for thread in self.threads.alive()}
        return list(map(alive.get, ids))

    # Stacks and locks.

    @native(THREADS, "findMonitorDeadlockedThreads0()[Ljava/lang/Thread;")
    def deadlocked_on_monitors(self) -> list[Handle] | None:
        return [thread.object for cycle in self.locks.deadlocks(monitors_only=True) for thread in cycle] or None

    @native(THREADS, "findDeadlockedThreads0()[Ljava/lang/Thread;")
    def deadlocked(self) -> list[Handle] | None:
        return [thread.object for cycle in self.locks.deadlocks() for thread in cycle] or None

    @native(THREADS, f"getThreadInfo1([JI[L{INFO};)V")
    def fill_in_infos(self, ids: Handle, depth: int, results: Handle) -> None:
        for index, info in enumerate(self.dump(ids, False, False, depth)):
            results[index] = info

    @native(THREADS, f"dumpThreads0([JZZI)[L{INFO};")
    def dump(self, ids: Handle | None, monitors: bool, synchronizers: bool, depth: int) -> list[Handle | None]:
        """Every thread is read before any constructor runs, since that may let the threads move on."""
        self.java.klass("java/lang/StackTraceElement")
        owned = self.locks.synchronizers() if synchronizers else []
        snapshots = [
            thread and self._snapshot(thread, depth, monitors, [lock for lock, owner in owned if owner is thread])
            for thread in (self.threads.alive() if ids is None else self._with_ids(ids.to_list()))
        ]
        return [self.java.new(INFO, _NEW_INFO, *snapshot) if snapshot else None for snapshot in snapshots]

    def _snapshot(self, thread: JavaThread, depth: int, with_monitors: bool, owned: list[Handle]) -> list[object]:
        frames = self.callers.frames(thread.stack.record.frame) if depth or with_monitors else []
        shown = frames if depth < 0 else frames[:depth]
        held = self.locks.monitors_held(thread, frames) if with_monitors else []
        held = [(monitor, at) for monitor, at in held if monitor != thread.monitor and at < len(shown)]
        awaited, owner = self.locks.awaited(thread)
        status = thread.status | (_IN_NATIVE if thread.is_suspended and thread.status is Status.RUNNABLE else 0)
        stalls = []
        for statuses, before in zip((_BLOCKED, _WAITING), self._stalled_before.get(thread, (0, 0)), strict=True):
            millis = (_nanos_in(thread, statuses) - before) // 1_000_000 if self._times_contention else UNDEFINED
            stalls += [sum(thread.status_counts[each] for each in statuses), millis]
        monitors, depths = [monitor for monitor, _ in held], [at for _, at in held]
        trace = self.traces.elements(shown)
        return [thread.object, status, awaited, owner and owner.object, *stalls, trace, monitors, depths, owned]


def _nanos_in(thread: JavaThread, statuses: tuple[Status, ...]) -> int:
    so_far = perf_counter_ns() - thread.status_since if thread.status in statuses else 0
    return so_far + sum(thread.status_nanos[status] for status in statuses)
