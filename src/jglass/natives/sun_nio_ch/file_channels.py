"""What only a file's channel can do: seek, lock, map and transfer."""

import errno
import fcntl
import mmap
import os
import stat
from collections.abc import Callable
from ctypes import byref, c_int64, get_errno
from dataclasses import dataclass

from jglass.areas.handles import Handle, narrow
from jglass.areas.throwing import Throw
from jglass.codegen.memory import PAGE, libc
from jglass.natives.descriptors import Descriptors, bytes_available, file_size
from jglass.natives.posix import IO_EXCEPTION, c_call, io_errors
from jglass.natives.registry import native
from jglass.natives.sun_nio_ch._status import FD, UNSUPPORTED_CASE, status_of
from jglass.natives.sun_nio_ch.dispatchers import FILE, FILE_17

CHANNEL_17, KEY = "sun/nio/ch/FileChannelImpl", "sun/nio/ch/FileKey"
_NO_LOCK, _LOCKED, _LOCK_INTERRUPTED = -1, 0, 2
_WHOLE_FILE = (1 << 63) - 1
_READ_WRITE = mmap.PROT_READ | mmap.PROT_WRITE
_MAP_MODES = ((mmap.PROT_READ, mmap.MAP_SHARED), (_READ_WRITE, mmap.MAP_SHARED), (_READ_WRITE, mmap.MAP_PRIVATE))
_MAP_SYNC_VALIDATED = 0x80003
_LARGEST_TRANSFER = 0x7FFFF000


def _lock(fd: int, operation: int, position: int, size: int) -> None:
    fcntl.lockf(fd, operation, 0 if size == _WHOLE_FILE else size, position)


@dataclass(frozen=True)
class FileChannelNatives:
    descriptors: Descriptors

    @native(FILE_17, f"force0({FD}Z)I")
    @native(FILE, f"force0({FD}Z)I")
    def force(self, file: Handle, metadata: bool) -> int:
        with io_errors:
            self.descriptors.sync(file["fd"], metadata)
        return 0

    @native(FILE_17, f"seek0({FD}J)J")
    @native(FILE, f"seek0({FD}J)J")
    def seek(self, file: Handle, position: int) -> int:
        """A negative position only asks."""
        with io_errors:
            return os.lseek(file["fd"], max(position, 0), os.SEEK_CUR if position < 0 else os.SEEK_SET)

    @native(FILE_17, f"truncate0({FD}J)I")
    @native(FILE, f"truncate0({FD}J)I")
    def truncate(self, file: Handle, size: int) -> int:
        with io_errors:
            os.ftruncate(file["fd"], size)
        return 0

    @native(FILE_17, f"size0({FD})J")
    @native(FILE, f"size0({FD})J")
    def size(self, file: Handle) -> int:
        with io_errors:
            return file_size(file["fd"])

    @native(FILE, f"available0({FD})I")
    def available(self, file: Handle) -> int:
        with io_errors:
            return bytes_available(file["fd"])

    @native(FILE, f"isOther0({FD})Z")
    def is_special(self, file: Handle) -> bool:
        with io_errors:
            return self.descriptors.kind(file["fd"]) not in (stat.S_IFREG, stat.S_IFDIR, stat.S_IFLNK)

    @native(FILE_17, f"lock0({FD}ZJJZ)I")
    @native(FILE, f"lock0({FD}ZJJZ)I")
    def lock(self, file: Handle, wait: bool, position: int, size: int, shared: bool) -> int:
        """No event tells that a lock is free, and F_SETLKW could not be interrupted, so a wait is a series of tries."""
        fd = file["fd"]
        with io_errors:
            while True:
                try:
                    _lock(fd, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB, position, size)
                    return _LOCKED
                except (BlockingIOError, PermissionError):
                    if not wait:
                        return _NO_LOCK
                try:
                    self.descriptors.pause(fd)
                except InterruptedError:
                    return _LOCK_INTERRUPTED

    @native(FILE_17, f"release0({FD}JJ)V")
    @native(FILE, f"release0({FD}JJ)V")
    def release(self, file: Handle, position: int, size: int) -> None:
        with io_errors:
            _lock(file["fd"], fcntl.LOCK_UN, position, size)

    @native(FILE_17, f"setDirect0({FD})I")
    @native(FILE, f"setDirect0({FD})I")
    def bypass_page_cache(self, file: Handle) -> int:
        fd = file["fd"]
        with io_errors:
            fcntl.fcntl(fd, fcntl.F_SETFL, fcntl.fcntl(fd, fcntl.F_GETFL) | os.O_DIRECT)
            return os.fstatvfs(fd).f_frsize

    @native(CHANNEL_17, "initIDs()J")
    @native(FILE, "allocationGranularity0()J")
    def page_size(self) -> int:
        return PAGE

    @native(FILE, f"map0({FD}IJJZ)J")
    def map(self, file: Handle, mode: int, position: int, size: int, synchronous: bool) -> int:
        protection, flags = _MAP_MODES[mode]
        address = libc.mmap(0, size, protection, _MAP_SYNC_VALIDATED if synchronous else flags, file["fd"], position)
        if address != -1:
            return address
        code = get_errno()
        if code == errno.ENOMEM:
            raise Throw("OutOfMemoryError", "Map failed")  # The library collects, and tries again.
        unsupported = synchronous and code == errno.ENOTSUP
        raise Throw(IO_EXCEPTION, "map with mode MAP_SYNC unsupported" if unsupported else os.strerror(code))

    @native(CHANNEL_17, "map0(IJJZ)J")
    def map_channel(self, this: Handle, mode: int, position: int, size: int, synchronous: bool) -> int:
        return self.map(this["fd"], mode, position, size, synchronous)

    @native(CHANNEL_17, "unmap0(JJ)I")
    @native(FILE, "unmap0(JJ)I")
    def unmap(self, address: int, size: int) -> int:
        with io_errors:
            return c_call("munmap", address, size)

    @native(CHANNEL_17, "maxDirectTransferSize0()I")
    def largest_transfer(self) -> int:
        return _LARGEST_TRANSFER

    @native(FILE_17, "canTransferToFromOverlappedMap0()Z")
    def can_transfer_within_a_map(self) -> bool:
        return True

    @native(FILE_17, f"transferTo0({FD}JJ{FD}Z)J")
    def transfer_to(self, source: Handle, position: int, count: int, target: Handle) -> int:
        return self._transfer(source, target, lambda: os.sendfile(target["fd"], source["fd"], position, count))

    @native(CHANNEL_17, f"transferTo0({FD}JJ{FD})J")
    def transfer_channel_to(self, this: Handle, source: Handle, position: int, count: int, target: Handle) -> int:
        return self.transfer_to(source, position, count, target)

    @native(FILE_17, f"transferFrom0({FD}{FD}JJZ)J")
    def transfer_from(self, source: Handle, target: Handle, position: int, count: int) -> int:
        arguments = source["fd"], None, target["fd"], byref(c_int64(position)), min(count, _LARGEST_TRANSFER), 0
        return self._transfer(source, target, lambda: c_call("copy_file_range", *arguments))

    def _transfer(self, source: Handle, target: Handle, copy: Callable[[], int]) -> int:
        """Where the kernel cannot copy, or might block, the library copies through a buffer."""

        def attempt() -> int:
            if not (self.descriptors.is_file(source["fd"]) and self.descriptors.is_file(target["fd"])):
                return UNSUPPORTED_CASE
            try:
                return copy()
            except OSError as error:
                if error.errno in (errno.EINVAL, errno.EXDEV, errno.ENOSYS, errno.EBADF, errno.ENOTSUP):
                    return UNSUPPORTED_CASE
                raise

        return status_of(attempt)

    @native(KEY, f"init({FD})V")
    def identify(self, this: Handle, file: Handle) -> None:
        this["st_dev"], this["st_ino"] = _identity(file)

    @native(KEY, f"init({FD}[J)V")
    def identify_into(self, file: Handle, key: Handle) -> None:
        key[0], key[1] = _identity(file)


def _identity(file: Handle) -> tuple[int, int]:
    with io_errors:
        status = os.fstat(file["fd"])
    return narrow(status.st_dev, "J"), narrow(status.st_ino, "J")
