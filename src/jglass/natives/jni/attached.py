"""The invocation interface, for threads that C has started."""

import ctypes
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue

from jglass.areas.handles import hold
from jglass.areas.throwing import JavaError
from jglass.codegen.memory import libc, u32, u64
from jglass.natives.jni.bridge import Bridge
from jglass.natives.jni.records import JNI_EDETACHED, JNI_ERR, JNI_OK
from jglass.natives.jni.requests import serves, text_at
from jglass.natives.jni.table import INVOCATIONS
from jglass.natives.jni.watchdog import Watchdog
from jglass.threads.lifecycle import Threads
from jglass.threads.scheduler import Scheduler
from jglass.threads.thread import JavaThread

_DETACH = 0


@dataclass(eq=False)
class _Attachment:
    """The OS thread leaves a `ForwardRecord`'s address in `request`, and waits for an answer."""

    answers: SimpleQueue[bool] = field(default_factory=SimpleQueue)
    request: int | None = None


@dataclass
class AttachedThreads:
    """Java cannot run on a thread of C's, so each that attaches gets a green stand-in, which makes its calls."""

    bridge: Bridge
    threads: Threads
    scheduler: Scheduler
    watchdog: Watchdog

    def __post_init__(self) -> None:
        self._by_os_thread: dict[int, _Attachment] = {}
        self._by_stand_in: dict[JavaThread, _Attachment] = {}
        word = ctypes.c_uint64
        self._entries = (
            ctypes.CFUNCTYPE(ctypes.c_int, word, word, word)(self._invoke),
            ctypes.CFUNCTYPE(None, word)(self._forward),
        )
        facts = self.bridge.facts
        facts.invoke, facts.forward = (ctypes.cast(entry, ctypes.c_void_p).value or 0 for entry in self._entries)

    # These run on C's thread, and touch no Java object.

    def _invoke(self, index: int, answer: int, details: int) -> int:
        function, os_thread = INVOCATIONS[index], threading.get_ident()
        if os_thread == self.bridge.facts.vm_thread:
            return JNI_ERR  # A thread with Java frames can neither detach nor end the VM.
        if function.startswith("Attach") and os_thread not in self._by_os_thread:
            if not self.bridge.facts.vm_thread:
                return JNI_ERR
            attachment = _Attachment()
            if not self._ask(attachment, partial(self._start, attachment, details, function.endswith("Daemon"))):
                return JNI_ERR
            self._by_os_thread[os_thread] = attachment
        if function == "DetachCurrentThread":
            if os_thread in self._by_os_thread and self.bridge.facts.vm_thread:
                self._forward(_DETACH)
                del self._by_os_thread[os_thread]
            return JNI_OK
        if function == "GetEnv" or function.startswith("Attach"):
            is_attached = os_thread in self._by_os_thread
            u64[answer >> 3] = self.bridge.symbols["other_env"] if is_attached else 0
            return JNI_OK if is_attached else JNI_EDETACHED
        return JNI_ERR

    def _forward(self, request: int) -> None:
        attachment = self._by_os_thread.get(threading.get_ident())
        if attachment is None:
            libc.dprintf(2, b"FATAL ERROR in native method: Using JNIEnv in non-Java thread\n")
            libc.abort()
            return
        attachment.request = request
        self._ask(attachment, partial(self.scheduler.wake, attachment))

    def _ask(self, attachment: _Attachment, action: Callable[[], None]) -> bool:
        self.scheduler.events.post(action)
        self.watchdog.hurry()
        return attachment.answers.get()

    # These run on the VM's.

    def _start(self, attachment: _Attachment, details: int, is_daemon: bool) -> None:
        try:
            self.threads.spawn(partial(self._stand_in, attachment, details, is_daemon))
        except JavaError:
            attachment.answers.put(False)

    def _stand_in(self, attachment: _Attachment, details: int, is_daemon: bool) -> None:
        """`details` is a `JavaVMAttachArgs`, or null."""
        thread = self.scheduler.current
        name, group = u64[(details >> 3) + 1 : (details >> 3) + 3] if details else (0, 0)
        self._by_stand_in[thread] = attachment
        has_attached = False
        with suppress(JavaError):
            parent = (group and hold(u32[group >> 2])) or self.threads.main_group
            self.threads.attach(text_at(name) if name else None, parent, is_daemon)
            has_attached = True
        if thread.object.reference:
            serve = partial(self.bridge.call_c, self.bridge.symbols["serve_forwarded"])
            self.threads.run_to_end(serve if has_attached else lambda: None)
        del self._by_stand_in[thread]
        attachment.answers.put(False)

    @serves("next_forwarded")
    def next_request(self) -> int:
        attachment = self._by_stand_in[self.scheduler.current]
        attachment.answers.put(True)
        while attachment.request is None:
            self.scheduler.wait_for(attachment)
        request, attachment.request = attachment.request, None
        return request
