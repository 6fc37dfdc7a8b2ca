"""What threads wait for outside the VM: time, file descriptors, signals and work on other OS threads."""

import os
import select
import signal
import time
from collections import deque
from collections.abc import Callable

NANOSECONDS = 1_000_000_000
FUEL = 100_000
"""Calls and loop turns in one turn: about a millisecond in the interpreter."""


class Clock:
    """All that differs from one run of a program to the next, but for its input."""

    is_real = True

    def nanos(self) -> int:
        """Monotonic."""
        return time.monotonic_ns()

    def peek(self) -> int:
        """As `nanos`, for the VM's own use: it never moves the clock."""
        return time.monotonic_ns()

    def wall_nanos(self) -> int:
        return time.time_ns()

    def seconds_until(self, deadline: int) -> float:
        """How long to wait in real time, when every thread waits."""
        return max(deadline - self.nanos(), 0) / NANOSECONDS

    def note_idle(self) -> None:
        """The wait after `seconds_until` has ended, and woke no thread."""

    def note_poll(self) -> None:
        """A thread has used up its fuel."""

    def note_start(self) -> None:
        """A thread has been started."""

    def choose(self, count: int) -> int:
        """Which of the threads in a queue runs next."""
        return 0

    def next_fuel(self) -> int:
        return FUEL

    def random_bytes(self, count: int) -> bytes:
        return os.urandom(count)


class Events:
    """Calls back on the scheduler's own greenlet, so a callback may wake a thread but must not run Java."""

    def __init__(self) -> None:
        self._wakeup, self._waker = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(self._waker, warn_on_full_buffer=False)
        self._posted: deque[Callable[[], None]] = deque()
        self._watchers: dict[int, list[tuple[int, Callable[[], None]]]] = {}
        self.longest_wait: float | None = None
        """In seconds. For an observer that needs its turn even while every thread waits."""
        self._poll = select.poll()
        self._poll.register(self._wakeup, select.POLLIN)

    def post(self, callback: Callable[[], None]) -> None:
        """May be called from a signal handler or another OS thread."""
        self._posted.append(callback)
        try:
            os.write(self._waker, b"\0")
        except BlockingIOError:
            return  # The pipe is full, so the scheduler will wake anyway.

    def watch(self, fd: int, events: int, callback: Callable[[], None]) -> None:
        self._watchers.setdefault(fd, []).append((events, callback))
        self._register(fd)

    def unwatch(self, fd: int, events: int, callback: Callable[[], None]) -> None:
        self._watchers[fd].remove((events, callback))
        self._register(fd)

    def _register(self, fd: int) -> None:
        wanted = 0
        for events, _ in self._watchers[fd]:
            wanted |= events
        if self._watchers[fd]:
            self._poll.register(fd, wanted)
        else:
            del self._watchers[fd]
            self._poll.unregister(fd)

    def dispatch(self, timeout: float | None) -> None:
        """Waits up to `timeout` seconds for something to happen, and calls back for all that has."""
        if self.longest_wait and (timeout is None or timeout > self.longest_wait):
            timeout = self.longest_wait
        if timeout and timeout < 0.001 and not self._posted:  # `poll` counts in whole milliseconds.
            time.sleep(timeout)
            timeout = 0
        if self._watchers or (timeout != 0 and not self._posted):
            for fd, happened in self._poll.poll(0 if self._posted else timeout and int(timeout * 1000)):
                if fd == self._wakeup:
                    os.read(fd, 4096)
                for events, callback in self._watchers.get(fd, ()):
                    if happened & (events | select.POLLERR | select.POLLHUP | select.POLLNVAL):
                        callback()
        while self._posted:
            self._posted.popleft()()
