"""Ends the VM when a JNI library crashes or gives up, saying where."""

import ctypes
import os
import signal
from contextlib import ExitStack
from dataclasses import dataclass

from jglass.areas.log import open_target
from jglass.areas.state import running
from jglass.codegen.memory import libc, u64
from jglass.engine.callers import Callers
from jglass.natives.jni import signals
from jglass.natives.jni.bridge import Bridge
from jglass.natives.jni.requests import Pointer, serves, text_at
from jglass.natives.monitoring.thread_dump import describe_frame
from jglass.threads.scheduler import Scheduler

_ABORTED = 134
_FAULTS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE)
_DEEPEST = 64


@dataclass
class Faults:
    bridge: Bridge
    callers: Callers
    scheduler: Scheduler
    cleanup: ExitStack

    def __post_init__(self) -> None:
        self._earlier = ctypes.create_string_buffer(signals.ACTION.size * (max(_FAULTS) + 1))
        self.bridge.facts.earlier_actions = table = ctypes.addressof(self._earlier)
        for number in _FAULTS:
            signals.handle(
                number, self.bridge.symbols["on_fault"], signals.ON_STACK, table + number * signals.ACTION.size
            )

    @serves("FatalError")
    def give_up(self, message: str | None) -> None:
        self._abort("stdout", f"FATAL ERROR in native method: {message}")

    @serves("crashed")
    def report_crash(self, number: int, context: Pointer, is_in_c: Pointer) -> None:
        place = "a JNI function, which was given a bad reference, ID or pointer"
        if is_in_c:
            place = _describe_code(u64[(context + signals.SAVED_RIP) >> 3])
        thread = f'thread "{self.scheduler.current.name}"'
        self._abort("stderr", f"jglass: a native library crashed in {thread}: {signal.Signals(number).name} in {place}")

    def _abort(self, stream: str, text: str) -> None:
        """The library's exit handlers are not run, as after `abort`."""
        frames = (f"\tat {describe_frame(method, bci)}" for method, bci in self.callers.frames(running.frame, _DEEPEST))
        open_target(stream)("\n".join([text, *frames, ""]))
        self.cleanup.close()
        os._exit(_ABORTED)


def _describe_code(address: int) -> str:
    found = (ctypes.c_uint64 * 4)()
    if not libc.dladdr(ctypes.c_uint64(address), found):
        return f"code at {address:#x}"
    file, base, symbol, _ = found
    return f"{text_at(file)}+{address - base:#x}" + (f" ({text_at(symbol)})" if symbol else "")
