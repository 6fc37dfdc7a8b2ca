"""Keeps a JNI method that blocks from stopping the other Java threads, which share its OS thread."""

import errno
import signal
import threading
import time
from contextlib import suppress
from ctypes import c_int, c_uint64, get_errno
from dataclasses import dataclass

from jglass.areas.state import state
from jglass.codegen.memory import i64, libc, u64
from jglass.natives.jni import signals
from jglass.natives.jni.bridge import Bridge
from jglass.natives.jni.requests import Pointer, serves
from jglass.threads.events import NANOSECONDS
from jglass.threads.scheduler import Scheduler

_SIGNAL = signal.SIGRTMAX - 2
_SELECT, _FUTEX, _CLOCK_NANOSLEEP = 23, 202, 230
_WAITS = {0, 1, 19, 20, 43, 44, 45, 46, 47, 61, 73, 247, 288, _FUTEX}
"""Reading, writing, accepting, sending, receiving, and waiting for a child or a lock: each can simply start again."""
_SLEEPS, _POLLS, _SELECTS = {35: 0, _CLOCK_NANOSLEEP: 2}, {7: 2, 232: 3, 281: 3}, {_SELECT: 4, 270: 4, 271: 2}
"""Each with the argument that holds its time. The kernel leaves the time that remains in that of a `select`."""
_IDLE_SECONDS, _BUSY_SECONDS, _NAP_NANOS = 0.02, 0.0005, 2_000_000


@dataclass
class Watchdog:
    """When a JNI method waits in a system call, a signal interrupts it, and other Java threads run in the handler.

    C's frames are on a stack of their own, so the handler can stay there for as long as it likes.
    """

    bridge: Bridge
    scheduler: Scheduler

    def __post_init__(self) -> None:
        self._hurried = threading.Event()
        self._seen: list[int] = []
        """The number, the arguments, the stack pointer and the next instruction of the call that is being broken."""
        self._report = f"/proc/self/task/{threading.get_native_id()}/syscall"
        signals.handle(_SIGNAL, self.bridge.symbols["on_blocked"], signals.RESTART | signals.NO_DEFER)
        threading.Thread(target=self._watch, name="JNI watchdog", daemon=True).start()

    def hurry(self) -> None:
        self._hurried.set()

    def _watch(self) -> None:
        patience = _IDLE_SECONDS
        while True:
            if self._hurried.wait(patience):
                time.sleep(_BUSY_SECONDS)
                self._hurried.clear()
                patience = _BUSY_SECONDS
            patience = _BUSY_SECONDS if self._interrupt_if_blocked() else min(2 * patience, _IDLE_SECONDS)

    def _interrupt_if_blocked(self) -> bool:
        stack = self.scheduler.current.stack.native
        if stack is None or state.critical_regions:  # The others could fill the heap, and nothing may be collected.
            return False
        with suppress(OSError, ValueError), open(self._report) as report:  # It says "running" if there is no call.
            call = [int(word, 0) for word in report.read().split()]
            if len(call) == 9 and 0 <= call[7] - stack[0] < stack[1] and _can_resume(call):
                self._seen = call
                signal.pthread_kill(self.bridge.facts.vm_thread, _SIGNAL)
                return True
        return False

    @serves("blocked")
    def let_others_run(self, context: Pointer) -> None:
        rax, rip = (context + signals.SAVED_RAX) >> 3, (context + signals.SAVED_RIP) >> 3
        number, *arguments, _, after = self._seen
        was_broken = u64[rip] == after and i64[rax] == -errno.EINTR
        if not was_broken and (u64[rip], i64[rax]) != (after - 2, number):
            return  # The call ended by itself, and C may now be anywhere.
        is_until = number == _CLOCK_NANOSLEEP and arguments[1]
        if was_broken and number in _SLEEPS and not is_until:
            request = arguments[_SLEEPS[number]] >> 3
            self._sleep(i64[request] * NANOSECONDS + i64[request + 1])
            i64[rax] = 0
        elif was_broken and number in _POLLS:
            i64[rax] = self._finish_poll(number, arguments)
        else:
            slept = self._sleep(_NAP_NANOS)
            if number in _SELECTS and (limit := arguments[_SELECTS[number]] >> 3):
                unit = 1000 if number == _SELECT else 1
                seconds, nanos = divmod(max(i64[limit] * NANOSECONDS + i64[limit + 1] * unit - slept, 0), NANOSECONDS)
                i64[limit], i64[limit + 1] = seconds, nanos // unit
            u64[rip], i64[rax] = after - 2, number

    def _finish_poll(self, number: int, arguments: list[int]) -> int:
        """Started again, it would wait its whole time afresh. So it is asked without waiting, between naps."""
        left, arguments[_POLLS[number]] = c_int(arguments[_POLLS[number]]).value * 1_000_000, 0
        is_endless = left < 0
        while True:
            left -= self._sleep(_NAP_NANOS)
            result = libc.syscall(*map(c_uint64, (number, *arguments)))
            if result or not (is_endless or left > 0):
                return result if result >= 0 else -get_errno()

    def _sleep(self, nanos: int) -> int:
        """Gives how long it really was."""
        start = now = self.scheduler.clock.nanos()
        while now < start + nanos:
            self.scheduler.suspend(deadline=start + nanos)
            now = self.scheduler.clock.nanos()
        return now - start


def _can_resume(call: list[int]) -> bool:
    number, _, second, _, fourth = call[:5]
    if number == _FUTEX:
        return (
            not fourth or second & 0x7F != 0
        )  # The plain `FUTEX_WAIT` has a relative limit, which would start afresh.
    return any(number in calls for calls in (_WAITS, _SLEEPS, _POLLS, _SELECTS))
