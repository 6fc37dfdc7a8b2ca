"""Every thread's stack and locks, in the words of `jstack`."""

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass

from jglass.areas.classes import Class, Method
from jglass.areas.handles import Handle
from jglass.engine.callers import Callers
from jglass.jdk import Jdk
from jglass.natives.monitoring.locks import NO_FRAME, PARKED, Locks
from jglass.threads.lifecycle import Threads
from jglass.threads.scheduler import Scheduler
from jglass.threads.thread import JavaThread, Status, thread_fields

_STATES = {
    Status.SLEEPING: ("waiting on condition", "TIMED_WAITING (sleeping)"),
    Status.WAITING: ("in Object.wait()", "WAITING (on object monitor)"),
    Status.TIMED_WAITING: ("in Object.wait()", "TIMED_WAITING (on object monitor)"),
    Status.PARKED: ("waiting on condition", "WAITING (parking)"),
    Status.TIMED_PARKED: ("waiting on condition", "TIMED_WAITING (parking)"),
    Status.BLOCKED: ("waiting for monitor entry", "BLOCKED (on object monitor)"),
}


@dataclass(frozen=True)
class ThreadDump:
    """It allocates nothing in the heap and runs no Java, so it works when the heap is full."""

    threads: Threads
    scheduler: Scheduler
    callers: Callers
    locks: Locks
    jdk: Jdk

    def text(self, with_synchronizers: bool = False) -> str:
        owned = self.locks.synchronizers() if with_synchronizers else []
        lines = [time.strftime("%Y-%m-%d %H:%M:%S"), f"Full thread dump jglass 64-Bit VM ({self.jdk.runtime_version}):"]
        for thread in self.threads.alive():
            lines += ["", *self._heading(thread), *self._stack(thread)]
            if with_synchronizers:
                held = [f"\t- {_object(lock)}" for lock, owner in owned if owner is thread]
                lines += ["", "   Locked ownable synchronizers:", *(held or ["\t- None"])]
        return "\n".join([*lines, "", *self._deadlocks(), ""])

    def _heading(self, thread: JavaThread) -> Iterator[str]:
        activity, state = _STATES.get(thread.status, ("runnable", "RUNNABLE"))
        fields = thread_fields(thread.object)
        yield (
            f'"{thread.name}" #{thread.object["tid"]} {"daemon " * thread.is_daemon}'
            f"prio={fields['priority'] if fields else 0} os_prio=0 cpu={self.scheduler.cpu_time(thread) / 1e6:.2f}ms "
            f"elapsed={(time.perf_counter_ns() - thread.started) / 1e9:.2f}s tid={thread.stack.address:#018x} "
            f"nid={os.getpid():#x} {activity}  [{thread.stack.record.frame:#018x}]"
        )
        yield f"   java.lang.Thread.State: {state}"

    def _stack(self, thread: JavaThread) -> Iterator[str]:
        frames = self.callers.frames(thread.stack.record.frame)
        locked: dict[int, list[str]] = {}
        for monitor, depth in self.locks.monitors_held(thread, frames):
            locked.setdefault(depth, []).append(f"\t- locked {_object(monitor)}")
        for depth, (method, bci) in enumerate(frames):
            yield f"\tat {describe_frame(method, bci)}"
            if not depth and (awaited := self.locks.awaited(thread)[0]):
                verb = "waiting to lock" if thread.status is Status.BLOCKED else "waiting on"
                yield f"\t- {'parking to wait for ' if thread.status in PARKED else verb} {_object(awaited)}"
            yield from locked.get(depth, ())
        yield from locked.get(NO_FRAME, ())

    def _deadlocks(self) -> Iterator[str]:
        cycles = self.locks.deadlocks()
        for cycle in cycles:
            yield "\nFound one Java-level deadlock:\n" + "=" * 29
            for thread in cycle:
                lock, owner = self.locks.awaited(thread)
                assert lock and owner
                what = f"{lock.address:#018x}, a {lock.klass.java_name}"
                yield f'"{thread.name}":'
                if thread.status in PARKED:
                    yield f"  waiting for ownable synchronizer {what.replace(', a', ', (a', 1)}),"
                else:
                    yield f"  waiting to lock monitor {lock.address:#018x} (object {what}),"
                yield f'  which is held by "{owner.name}"\n'
            yield "Java stack information for the threads listed above:\n" + "=" * 51
            for thread in cycle:
                yield f'"{thread.name}":'
                yield from self._stack(thread)
        if cycles:
            yield f"\nFound {len(cycles)} deadlock{'s' * (len(cycles) > 1)}.\n"


def module_of(klass: Class) -> str:
    """Its name and version, or nothing for an unnamed module."""
    module = klass.module
    return "@".join(filter(None, (module.name, module.version)))


def describe_frame(method: Method, bci: int) -> str:
    module, file, line = module_of(method.klass), method.klass.file.source_file, method.line_of(bci)
    place = "Native Method" if method.info.code is None else file or "Unknown Source"
    place = f"{module}{'/' * bool(module)}{place}{f':{line}' if file and line >= 0 else ''}"
    return f"{method.klass.java_name}.{method.name}({place})"


def _object(value: Handle) -> str:
    return f"<{value.address:#018x}> (a {value.klass.java_name})"
