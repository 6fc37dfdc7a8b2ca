"""A foreign function runs on an OS thread that belongs to the Java thread that calls it.

So it may block, keep thread-local data and call back, while the VM's own OS thread runs the other Java threads.
"""

import threading
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue

from jglass.areas.throwing import JavaError, Throw
from jglass.errors import JglassError
from jglass.threads.lifecycle import Threads
from jglass.threads.scheduler import Scheduler
from jglass.threads.thread import JavaThread

Work = Callable[[], object]
_RETURNED = None


class _Pair:
    """A Java thread and an OS thread. Each does what the other asks until its own request has returned."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._for_c = SimpleQueue[Work | None]()
        self._for_java = deque[Work | None]()

    def tell_c(self, message: Work | None) -> None:
        self._for_c.put(message)

    def tell_java(self, message: Work | None) -> None:
        self._for_java.append(message)
        self._scheduler.events.post(partial(self._scheduler.wake, self))

    def serve_in_c(self) -> None:
        while work := self._for_c.get():
            work()
            self.tell_java(_RETURNED)

    def serve_in_java(self) -> None:
        while True:
            while not self._for_java:
                self._scheduler.wait_for(self)
            if not (work := self._for_java.popleft()):
                return
            try:
                work()
            except JavaError as error:
                raise JglassError("an exception ended an upcall, and cannot be thrown into C") from error
            self.tell_c(_RETURNED)


@dataclass(frozen=True)
class Partners:
    scheduler: Scheduler
    threads: Threads
    _of_java: weakref.WeakKeyDictionary[JavaThread, _Pair] = field(
        init=False, default_factory=weakref.WeakKeyDictionary
    )
    _idle: list[_Pair] = field(init=False, default_factory=list)
    _of_c: threading.local = field(init=False, default_factory=threading.local)

    def in_c(self, work: Work) -> None:
        """`work` must not touch Java objects."""
        thread = self.scheduler.current
        is_new = thread not in self._of_java
        if is_new:
            self._of_java[thread] = self._idle.pop() if self._idle else self._start_pair()
        pair = self._of_java[thread]
        pair.tell_c(work)
        pair.serve_in_java()
        if is_new and thread.is_virtual:  # There may be a million, and C can expect no one OS thread for each.
            self._idle.append(self._of_java.pop(thread))
        elif is_new:
            weakref.finalize(thread, pair.tell_c, _RETURNED)

    def _start_pair(self) -> _Pair:
        pair = _Pair(self.scheduler)
        try:
            threading.Thread(target=self._accompany, args=(pair,), daemon=True).start()
        except RuntimeError:
            raise Throw("OutOfMemoryError", "unable to create a native thread for a foreign call") from None
        return pair

    def _accompany(self, pair: _Pair) -> None:
        self._of_c.pair = pair
        pair.serve_in_c()

    def in_java(self, work: Work) -> None:
        """A thread that C has started gets a Java thread for the length of the call."""
        if pair := getattr(self._of_c, "pair", None):
            pair.tell_java(work)
            pair.serve_in_c()
            return
        pair = self._of_c.pair = _Pair(self.scheduler)
        self.scheduler.events.post(partial(self._start_stand_in, pair))
        self.in_java(work)
        pair.tell_java(_RETURNED)
        del self._of_c.pair

    def _start_stand_in(self, pair: _Pair) -> None:
        def stand_in() -> None:
            self._of_java[self.scheduler.current] = pair
            with suppress(JavaError):  # Then it has no name, and the upcall meets the full heap too.
                self.threads.attach(None, self.threads.main_group, daemon=True)
            self.threads.run_to_end(pair.serve_in_java)

        self.threads.spawn(stand_in)
