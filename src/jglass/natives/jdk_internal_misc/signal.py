"""`Signal`: hands the operating system's signals to Java's handlers."""

import signal
from dataclasses import dataclass, field
from functools import partial

from jglass.areas.budget import Budget
from jglass.areas.throwing import JavaError
from jglass.codegen.memory import MIB
from jglass.loading.java import Java
from jglass.natives.registry import native
from jglass.options import Options
from jglass.threads.lifecycle import Threads
from jglass.threads.scheduler import Scheduler

SIGNAL = "jdk/internal/misc/Signal"
_DEFAULT, _IGNORE, _JAVA, _REFUSED = 0, 1, 2, -1
_SHUTDOWN = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)
_RESERVED = (signal.SIGKILL, signal.SIGSTOP, signal.SIGSEGV, signal.SIGFPE, signal.SIGILL, signal.SIGQUIT)
_SHUTDOWN_STACKS = 32


@dataclass(frozen=True)
class SignalNatives:
    java: Java
    threads: Threads
    scheduler: Scheduler
    budget: Budget
    options: Options
    _handled: dict[int, int] = field(init=False, default_factory=dict)

    @native(SIGNAL, "findSignal0(Ljava/lang/String;)I")
    def find(self, name: str) -> int:
        return signal.Signals.__members__.get(f"SIG{name}", -1)

    @native(SIGNAL, "handle0(IJ)J")
    def handle(self, number: int, handler: int) -> int:
        """Gives the previous handler. A shutdown signal that was ignored at the start, as under `nohup`, stays so."""
        if number in _RESERVED or (number in _SHUTDOWN and self.options.reduce_signal_usage):
            return _REFUSED
        ignored = signal.getsignal(number) == signal.SIG_IGN
        if ignored and number in _SHUTDOWN and number not in self._handled:
            return _IGNORE
        previous = self._handled.get(number, _IGNORE if ignored else _DEFAULT)
        self._handled[number] = handler
        post = partial(self.scheduler.events.post, partial(self._start_dispatcher, number))
        signal.signal(number, {_DEFAULT: signal.SIG_DFL, _IGNORE: signal.SIG_IGN}.get(handler, lambda *_: post()))
        return previous

    @native(SIGNAL, "raise0(I)V")
    def send(self, number: int) -> None:
        signal.raise_signal(number)

    def _start_dispatcher(self, number: int) -> None:
        # A program that has used up its threads must still be able to stop, and to run its shutdown hooks.
        self.budget.limit = max(
            self.budget.limit, self.budget.used + _SHUTDOWN_STACKS * max(self.options.stack_size, MIB)
        )
        self.threads.spawn(partial(self._dispatch, number), urgent=True)

    def _dispatch(self, number: int) -> None:
        try:
            self.threads.attach("Signal Dispatcher", self.threads.system_group, daemon=True)
            self.java.call_static(SIGNAL, "dispatch(I)V", number)
        except JavaError:
            if number in _SHUTDOWN:  # Nor may a full heap keep it alive.
                self.scheduler.halt(128 + number)
        if self.scheduler.current.object.reference:
            self.threads.run_to_end(lambda: None)
