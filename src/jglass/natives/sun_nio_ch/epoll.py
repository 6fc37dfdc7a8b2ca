"""`EPoll` and `PollSelectorImpl`, behind selectors and asynchronous channels."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from select import EPOLL_CLOEXEC, POLLIN
from struct import Struct

from jglass.codegen.memory import u8
from jglass.natives.descriptors import Descriptors
from jglass.natives.posix import c_call, io_errors
from jglass.natives.registry import native
from jglass.natives.sun_nio_ch._status import status_of

OWNER = "sun/nio/ch/EPoll"
_EVENT = Struct("=Ii4x" if os.uname().machine == "x86_64" else "=I4xi4x")
"""`struct epoll_event`, which is packed on x86 alone."""
_POLLFD = Struct("ihh")


@dataclass(frozen=True)
class SelectorNatives:
    descriptors: Descriptors

    @native(OWNER, "eventSize()I")
    def event_size(self) -> int:
        return _EVENT.size

    @native(OWNER, "eventsOffset()I")
    def events_offset(self) -> int:
        return 0

    @native(OWNER, "dataOffset()I")
    def data_offset(self) -> int:
        return _EVENT.size - 8

    @native(OWNER, "create()I")
    def create(self) -> int:
        with io_errors:
            return c_call("epoll_create1", EPOLL_CLOEXEC)

    @native(OWNER, "ctl(IIII)I")
    def control(self, epoll: int, operation: int, fd: int, events: int) -> int | None:
        try:
            return c_call("epoll_ctl", epoll, operation, fd, _EVENT.pack(events & 0xFFFFFFFF, fd))
        except OSError as error:
            return error.errno

    @native(OWNER, "wait(IJII)I")
    def wait(self, epoll: int, events: int, room: int, milliseconds: int) -> int:
        return self._select(lambda: c_call("epoll_wait", epoll, events, room, 0), {epoll: POLLIN}, milliseconds)

    @native("sun/nio/ch/PollSelectorImpl", "poll(JII)I")
    def poll(self, address: int, count: int, milliseconds: int) -> int:
        wanted = {fd: events for fd, events, _ in _POLLFD.iter_unpack(u8[address : address + count * _POLLFD.size])}
        return self._select(lambda: c_call("poll", address, count, 0), wanted, milliseconds)

    def _select(self, look: Callable[[], int], wanted: dict[int, int], milliseconds: int) -> int:
        deadline = self.descriptors.deadline(milliseconds)

        def attempt() -> int:
            while not (ready := look()) and self.descriptors.wait(wanted, deadline):
                pass
            return ready

        return status_of(attempt)
