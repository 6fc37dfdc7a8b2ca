"""Monitors, where a thread must wait. Generated code does all the locking that meets no other thread."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from jglass.areas.handles import Handle
from jglass.areas.layout import HASH_OFFSET, HASH_WAITERS, MARK_CONTENDED, MARK_LOCKED, MARK_OFFSET, SLOT_SIZE
from jglass.areas.state import running
from jglass.areas.throwing import Throw
from jglass.codegen.memory import u32, u64
from jglass.threads.scheduler import Scheduler
from jglass.threads.thread import JavaThread, Status


class _Queues:
    __slots__ = ("entering", "object", "waiting")

    def __init__(self, java_object: Handle) -> None:
        self.object = java_object
        self.entering: deque[JavaThread] = deque()
        self.waiting: deque[JavaThread] = deque()


class Monitors:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._queues: dict[int, _Queues] = {}
        """By reference, for the objects that some thread waits for."""

    def objects_moved(self) -> None:
        self._queues = {queues.object.reference: queues for queues in self._queues.values()}

    def enter(self, java_object: Handle) -> None:
        if running.locks_top >= running.locks_end:
            raise Throw("StackOverflowError")
        reentered = self.holds(self._scheduler.current, java_object)
        if not reentered:
            self._acquire(java_object)
        u64[running.locks_top >> 3] = java_object.reference << 32 | reentered
        running.locks_top += SLOT_SIZE

    def exit(self, java_object: Handle) -> None:
        self._check_owner(java_object)
        first, reference = running.locks >> 3, java_object.reference
        entries = u64[first : running.locks_top >> 3]
        last = max(index for index, entry in enumerate(entries) if entry >> 32 == reference)
        reentered = entries[last] & 1
        entries[last:-1] = entries[last + 1 :]
        running.locks_top -= SLOT_SIZE
        if not reentered:
            self._release(java_object)

    @contextmanager
    def holding(self, java_object: Handle) -> Iterator[None]:
        self.enter(java_object)
        try:
            yield
        except Exception:  # Not the `GreenletExit` with which Python discards a thread after the VM has halted.
            self.exit(java_object)
            raise
        self.exit(java_object)

    def holds(self, thread: JavaThread, java_object: Handle) -> bool:
        record = thread.stack.record
        listed = java_object.reference << 32 in u64[record.locks >> 3 : record.locks_top >> 3]
        return listed and thread.monitor != java_object

    def owner(self, java_object: Handle) -> JavaThread | None:
        return next((thread for thread in self._scheduler.threads.values() if self.holds(thread, java_object)), None)

    def wait(self, java_object: Handle, deadline: int | None) -> None:
        """The thread's entries stay in its list meanwhile, so waking restores its hold count."""
        self._check_owner(java_object)
        thread = self._scheduler.current
        if thread.take_interrupt():
            raise Throw("InterruptedException")
        queues = self._queues_of(java_object)
        queues.waiting.append(thread)
        self._release(java_object)
        thread.monitor = java_object
        self._scheduler.suspend(Status.WAITING if deadline is None else Status.TIMED_WAITING, deadline, True)
        notified = thread not in queues.waiting
        if not notified:
            queues.waiting.remove(thread)
            self._tidy(queues)
        self._acquire(java_object)
        if not notified and thread.take_interrupt():
            raise Throw("InterruptedException")

    def notify(self, java_object: Handle, everyone: bool) -> None:
        self._check_owner(java_object)
        queues = self._queues.get(java_object.reference)
        if queues is None:
            return
        for _ in range(len(queues.waiting) if everyone else min(len(queues.waiting), 1)):
            thread = queues.waiting.popleft()
            if thread.is_suspended:  # It now waits for the lock, which no timer or interrupt cuts short.
                thread.deadline, thread.wakes_on_interrupt = None, False
                thread.set_status(Status.BLOCKED)
                queues.entering.append(thread)
        self._tidy(queues)

    def _acquire(self, java_object: Handle) -> None:
        thread = self._scheduler.current
        while u32[_mark(java_object)] & MARK_LOCKED:
            queues = self._queues_of(java_object)
            queues.entering.append(thread)
            self._tidy(queues)
            thread.monitor = java_object
            self._scheduler.suspend(Status.BLOCKED)
        thread.monitor = None
        u32[_mark(java_object)] |= MARK_LOCKED

    def _release(self, java_object: Handle) -> None:
        u32[_mark(java_object)] &= ~MARK_LOCKED
        if queues := self._queues.get(java_object.reference):
            if queues.entering:
                self._scheduler.resume(queues.entering.popleft())
            self._tidy(queues)

    def _queues_of(self, java_object: Handle) -> _Queues:
        queues = self._queues.get(java_object.reference)
        if queues is None:
            queues = self._queues[java_object.reference] = _Queues(java_object)
        return queues

    def _tidy(self, queues: _Queues) -> None:
        mark = _mark(queues.object)
        u32[mark] = u32[mark] & ~MARK_CONTENDED | (MARK_CONTENDED if queues.entering else 0)
        hash_word = (queues.object.address + HASH_OFFSET) >> 2
        u32[hash_word] = u32[hash_word] & ~HASH_WAITERS | (HASH_WAITERS if queues.waiting else 0)
        if not (queues.entering or queues.waiting):
            del self._queues[queues.object.reference]

    def _check_owner(self, java_object: Handle) -> None:
        if not self.holds(self._scheduler.current, java_object):
            raise Throw("IllegalMonitorStateException", "current thread is not owner")


def _mark(java_object: Handle) -> int:
    return (java_object.address + MARK_OFFSET) >> 2
