"""File descriptors that block one Java thread and never the VM.

A descriptor keeps the mode that Java gave it, because other processes may share it. A call that would
block is not made: the thread waits in the scheduler until the descriptor is ready.
"""

import errno
import fcntl
import os
import resource
import select
import stat
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from select import PIPE_BUF, POLLIN, POLLOUT
from typing import TYPE_CHECKING, TypeVar

from jglass.areas.handles import Handle
from jglass.areas.layout import ELEMENTS_OFFSET, PLAIN_FILE_COUNT
from jglass.areas.state import state
from jglass.codegen.memory import u8
from jglass.natives.posix import os_error
from jglass.threads.scheduler import Scheduler
from jglass.threads.thread import JavaThread

if TYPE_CHECKING:
    from socket import SocketType

T = TypeVar("T")
Buffers = Callable[[], list[memoryview]]
"""Asked again after every wait, since a Java array may have moved."""

_FIONREAD = 0x541B
_MSG_DONTWAIT = 0x40
_PAUSE_MILLISECONDS = 5
_RANDOM_DEVICES = (os.makedev(1, 8), os.makedev(1, 9))
_FILES = (stat.S_IFREG, stat.S_IFDIR, stat.S_IFBLK)


def array_range(array: Handle, offset: int, length: int) -> Buffers:
    def locate() -> list[memoryview]:
        start = array.address + ELEMENTS_OFFSET + offset
        return [u8[start : start + length]]

    return locate


def poll_now(fd: int, events: int) -> int:
    poller = select.poll()
    poller.register(fd, events)
    ready = poller.poll(0)
    return ready[0][1] if ready else 0


def bytes_waiting(fd: int) -> int:
    return int.from_bytes(fcntl.ioctl(fd, _FIONREAD, bytes(4)), sys.byteorder)


def bytes_available(fd: int) -> int:
    """What can be read without blocking, from any kind of file."""
    status = os.fstat(fd)
    if stat.S_IFMT(status.st_mode) not in _FILES:
        with suppress(OSError):
            return bytes_waiting(fd)
    end = status.st_size if stat.S_ISREG(status.st_mode) else _seek_size(fd)
    return min(max(end - os.lseek(fd, 0, os.SEEK_CUR), 0), 0x7FFFFFFF)


def file_size(fd: int) -> int:
    status = os.fstat(fd)
    return _seek_size(fd) if stat.S_ISBLK(status.st_mode) else status.st_size


def _seek_size(fd: int) -> int:
    position = os.lseek(fd, 0, os.SEEK_CUR)
    end = os.lseek(fd, 0, os.SEEK_END)
    os.lseek(fd, position, os.SEEK_SET)
    return end


@dataclass
class Descriptors:
    """A wait ends in `InterruptedError` if its descriptor is closed or replaced, or its thread is signalled."""

    scheduler: Scheduler
    _kinds: dict[int, int] = field(init=False, default_factory=dict)
    _must_poll: set[int] = field(init=False, default_factory=set)
    _sockets: "dict[int, SocketType]" = field(init=False, default_factory=dict)
    _waiting: dict[JavaThread, Mapping[int, int]] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        """As HotSpot does, takes all the descriptors that the hard limit allows."""
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

    def open(self, path: bytes, flags: int, mode: int = 0o666, folder: int | None = None) -> int:
        try:
            waits_for_a_peer = stat.S_ISFIFO(os.stat(path, dir_fd=folder).st_mode)
        except OSError:
            waits_for_a_peer = False
        if waits_for_a_peer:
            return self.scheduler.run_blocking(lambda: os.open(path, flags, mode, dir_fd=folder))
        return os.open(path, flags, mode, dir_fd=folder)

    def close(self, fd: int) -> None:
        self.forget(fd)
        os.close(fd)

    def sync(self, fd: int, metadata: bool = True) -> None:
        if fd < 0:
            raise os_error(errno.EBADF)
        self.scheduler.run_blocking(lambda: os.fsync(fd) if metadata else os.fdatasync(fd), always_ends=True)

    def replace(self, fd: int, by: int) -> None:
        self.forget(fd)
        os.dup2(by, fd, inheritable=fd <= 2)

    def hang_up(self, fd: int) -> None:
        """Closes the file but keeps its number taken, for threads that are about to use it."""
        from _socket import socketpair

        ended, peer = socketpair()
        peer.close()
        self.replace(fd, ended.fileno())
        ended.close()

    def forget(self, fd: int) -> None:
        """The number is about to mean another file, or none."""
        self._kinds.pop(fd, None)
        _mark_plain(fd, False)
        self._must_poll.discard(fd)
        if wrapper := self._sockets.pop(fd, None):
            wrapper.detach()
        for thread in [thread for thread, wanted in self._waiting.items() if fd in wanted]:
            self.signal(thread)

    def signal(self, thread: JavaThread) -> None:
        if self._waiting.pop(thread, None) is not None:
            self.scheduler.resume(thread)

    def kind(self, fd: int) -> int:
        """One of `stat.S_IF*`."""
        kind = self._kinds.get(fd)
        if kind is None:
            kind = self._kinds[fd] = stat.S_IFMT(os.fstat(fd).st_mode)
            _mark_plain(fd, kind == stat.S_IFREG and not fcntl.fcntl(fd, fcntl.F_GETFL) & os.O_APPEND)
        return kind

    def is_file(self, fd: int) -> bool:
        return self.kind(fd) in _FILES

    def socket(self, fd: int) -> "SocketType":
        if fd not in self._sockets:
            from _socket import socket  # The `socket` module itself takes milliseconds to import.

            if fd < 0:
                raise os_error(errno.EBADF)
            self._sockets[fd] = socket(fileno=fd)
        return self._sockets[fd]

    def deadline(self, milliseconds: int) -> int | None:
        """None for a negative timeout, which means for ever."""
        return None if milliseconds < 0 else self.scheduler.clock.nanos() + milliseconds * 1_000_000

    def wait(self, wanted: Mapping[int, int], deadline: int | None = None) -> bool:
        """False if the deadline has passed. It may wake early, so the caller tries again."""
        if deadline is not None and self.scheduler.clock.nanos() >= deadline:
            return False
        thread = self.scheduler.current
        self._waiting[thread] = wanted
        self.scheduler.wait_for_io(wanted, deadline)
        self._end_wait(thread)
        return True

    def pause(self, fd: int) -> None:
        """Between two tries of something for which there is no event to wait."""
        thread = self.scheduler.current
        self._waiting[thread] = {fd: 0}
        self.scheduler.suspend(deadline=self.deadline(_PAUSE_MILLISECONDS))
        self._end_wait(thread)

    def _end_wait(self, thread: JavaThread) -> None:
        if self._waiting.pop(thread, None) is None:
            raise os_error(errno.EINTR)

    def poll(self, fd: int, events: int, deadline: int | None = None) -> int:
        """The events that happened, or 0 at the deadline."""
        while not (happened := poll_now(fd, events)) and self.wait({fd: events}, deadline):
            pass
        return happened

    def retry(self, fd: int, events: int, attempt: Callable[[], T]) -> T:
        """Makes a call that never blocks behave as the descriptor's mode says."""
        while True:
            try:
                return attempt()
            except BlockingIOError:
                if not os.get_blocking(fd):
                    raise
            self.wait({fd: events})

    def when_readable(self, fd: int) -> None:
        """After this, one `read` or `accept` does not block."""
        if os.get_blocking(fd):
            self.poll(fd, POLLIN)

    def read(self, fd: int, buffers: Buffers) -> int:
        kind = self.kind(fd)
        if kind in _FILES:
            return os.readv(fd, buffers())
        if kind == stat.S_IFCHR and not self.scheduler.clock.is_real and os.fstat(fd).st_rdev in _RANDOM_DEVICES:
            for buffer in buffers():
                buffer[:] = self.scheduler.clock.random_bytes(len(buffer))
            return sum(map(len, buffers()))
        if kind == stat.S_IFSOCK:
            return self.retry(fd, POLLIN, lambda: self.socket(fd).recvmsg_into(buffers(), 0, _MSG_DONTWAIT)[0])
        if (count := self._without_blocking(fd, POLLIN, os.preadv, buffers)) is not None:
            return count
        self.when_readable(fd)
        return os.readv(fd, buffers())

    def write(self, fd: int, buffers: Buffers) -> int:
        """May write only a part, even in blocking mode."""
        kind = self.kind(fd)
        if kind in _FILES:
            return os.writev(fd, buffers())
        if kind == stat.S_IFSOCK:
            return self.retry(fd, POLLOUT, lambda: self.socket(fd).sendmsg(buffers(), (), _MSG_DONTWAIT))
        if (count := self._without_blocking(fd, POLLOUT, os.pwritev, buffers)) is not None:
            return count
        if not os.get_blocking(fd):
            return os.writev(fd, buffers())
        self.poll(fd, POLLOUT)
        # A pipe that is ready promises room for no more than this.
        return os.writev(fd, _part(buffers(), 0, PIPE_BUF))

    def _without_blocking(self, fd: int, events: int, transfer: Callable[..., int], buffers: Buffers) -> int | None:
        """None where Linux lacks RWF_NOWAIT: for terminals, named pipes, and before 6.4 all pipes."""
        if fd not in self._must_poll and hasattr(os, "RWF_NOWAIT"):
            try:
                return self.retry(fd, events, lambda: transfer(fd, buffers(), -1, os.RWF_NOWAIT))
            except OSError as error:
                if error.errno != errno.ENOTSUP:
                    raise
                self._must_poll.add(fd)
        return None

    def write_all(self, fd: int, buffers: Buffers, size: int) -> int:
        """As write(2): all of it in blocking mode, unless something goes wrong after a part is written."""
        done = self.write(fd, buffers)
        if done == size:
            return done
        with suppress(OSError):
            while done < size and os.get_blocking(fd):
                done += self.write(fd, lambda start=done: _part(buffers(), start, size))  # type: ignore[misc]
        return done


def _mark_plain(fd: int, is_plain: bool) -> None:
    """Intrinsics read and write plain files without leaving for Python."""
    if 0 <= fd < PLAIN_FILE_COUNT:
        u8[state.plain_files + fd] = is_plain


def _part(buffers: list[memoryview], start: int, end: int) -> list[memoryview]:
    """The bytes from `start` to `end` of the buffers taken as one."""
    part = []
    for buffer in buffers:
        if start < len(buffer) and end > 0:
            part.append(buffer[max(start, 0) : end])
        start, end = start - len(buffer), end - len(buffer)
    return part
