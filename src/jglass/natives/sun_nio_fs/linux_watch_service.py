"""`LinuxWatchService`, which reads inotify's events itself."""

import os
from _socket import socketpair
from dataclasses import dataclass
from select import POLLIN

from jglass.areas.handles import Handle
from jglass.natives.descriptors import Descriptors, poll_now
from jglass.natives.registry import native
from jglass.natives.sun_nio_fs._errors import UnixErrors

OWNER = "sun/nio/fs/LinuxWatchService"
_EVENT_OFFSETS = (0, 4, 8, 12, 16)
"""Of `wd`, `mask`, `cookie`, `len` and `name` in `struct inotify_event`."""


@dataclass(frozen=True)
class WatchServiceNatives:
    descriptors: Descriptors
    errors: UnixErrors

    @native(OWNER, "eventSize()I")
    def event_size(self) -> int:
        return _EVENT_OFFSETS[-1]

    @native(OWNER, "eventOffsets()[I")
    def event_offsets(self) -> tuple[int, ...]:
        return _EVENT_OFFSETS

    @native(OWNER, "inotifyInit()I")
    def open(self) -> int:
        return self.errors.call("inotify_init1", os.O_CLOEXEC)

    @native(OWNER, "inotifyAddWatch(IJI)I")
    def watch(self, fd: int, path: int, events: int) -> int:
        return self.errors.call("inotify_add_watch", fd, path, events)

    @native(OWNER, "inotifyRmWatch(II)V")
    def unwatch(self, fd: int, watch: int) -> None:
        self.errors.call("inotify_rm_watch", fd, watch)

    @native(OWNER, "configureBlocking(IZ)V")
    def set_blocking(self, fd: int, blocking: bool) -> None:
        with self.errors:
            os.set_blocking(fd, blocking)

    @native(OWNER, "socketpair([I)V")
    def make_pair(self, fds: Handle) -> None:
        with self.errors:
            fds[0], fds[1] = (socket.detach() for socket in socketpair())

    @native(OWNER, "poll(II)I")
    def wait(self, first: int, second: int) -> int:
        with self.errors:
            while not (ready := sum(bool(poll_now(fd, POLLIN)) for fd in (first, second))):
                self.descriptors.wait({first: POLLIN, second: POLLIN})
        return ready
