"""Keeps a JNI method that blocks from stopping the other Java threads, which share its OS thread."""

import errno
import signal
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from jglass.areas.state import state
from jglass.codegen.memory import i64, u64
from jglass.natives.jni import signals
from jglass.natives.jni.bridge import Bridge
from jglass.natives.jni.requests import Pointer, serves
from jglass.threads.scheduler import Scheduler

_SIGNAL = signal.SIGRTMAX - 2
_FUTEX, _POLL, _EPOLL_WAIT, _NANOSLEEP, _CLOCK_NANOSLEEP = 202, 7, 232, 35, 230
_WAITS = {0, 1, 43, 44, 45, 46, 47, 61, 247, 288, _FUTEX}
"""Reading, writing, accepting, sending, receiving, and waiting for a child or a lock: each can simply start again."""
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
        nanos = _NAP_NANOS
        if was_broken and number in (_NANOSLEEP, _CLOCK_NANOSLEEP):
            request = arguments[0 if number == _NANOSLEEP else 2] >> 3
            nanos, i64[rax] = i64[request] * 1_000_000_000 + i64[request + 1], 0
        else:
            u64[rip], i64[rax] = after - 2, number
        deadline = self.scheduler.clock.nanos() + nanos
        while self.scheduler.clock.nanos() < deadline:
            self.scheduler.suspend(deadline=deadline)


def _can_resume(call: list[int]) -> bool:
    """Not a wait with a relative time limit, which would start afresh each time. A plain sleep is easy to finish."""
    number, _, second, third, fourth = call[:5]
    if number == _FUTEX:
        return not fourth or second & 0x7F != 0  # Only the plain `FUTEX_WAIT` has a relative limit.
    if number in (_POLL, _EPOLL_WAIT):
        return bool((third if number == _POLL else fourth) & 1 << 31)
    return number in _WAITS or number == _NANOSLEEP or (number == _CLOCK_NANOSLEEP and not second)
