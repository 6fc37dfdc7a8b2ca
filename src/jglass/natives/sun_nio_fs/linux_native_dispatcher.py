"""`LinuxNativeDispatcher`: the table of mounts, and copying between files."""

import ctypes
import errno
import os
from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.areas.objects import Objects
from jglass.codegen.memory import i32, libc
from jglass.natives.posix import c_pointer, os_error
from jglass.natives.registry import native
from jglass.natives.sun_nio_fs._errors import UnixErrors
from jglass.threads.scheduler import Scheduler

OWNER, UNIX = "sun/nio/fs/LinuxNativeDispatcher", "sun/nio/fs/UnixNativeDispatcher"
_CHUNK = 1 << 20


@dataclass(frozen=True)
class MountNatives:
    errors: UnixErrors
    objects: Objects

    @native(OWNER, "init()V")
    def set_up(self) -> None:
        pass

    @native(OWNER, "setmntent0(JJ)J")
    def open(self, path: int, mode: int) -> int:
        with self.errors:
            return c_pointer("setmntent", path, mode)

    @native(OWNER, "getmntent0(JLsun/nio/fs/UnixMountEntry;JI)I")
    def read(self, stream: int, entry: Handle, buffer: int, size: int) -> int:
        mount = (ctypes.c_char_p * 5)()
        with self.errors:
            if not c_pointer("getmntent_r", stream, mount, buffer, size):
                return -1
        for name, value in zip(("name", "dir", "fstype", "opts"), mount[:4], strict=True):
            entry[name] = self.objects.byte_array(value or b"")
        return 0

    @native(OWNER, "endmntent(J)V")
    def close(self, stream: int) -> None:
        self.errors.call("endmntent", stream)

    @native(UNIX, "rewind(J)V")
    def rewind(self, stream: int) -> None:
        self.errors.call("fseek", stream, 0, os.SEEK_SET)

    @native(UNIX, "getlinelen(J)I")
    def skip_line(self, stream: int) -> int:
        """Its length, or -1 at the end."""
        line, room = ctypes.c_void_p(), ctypes.c_size_t()
        length = libc.getline(ctypes.byref(line), ctypes.byref(room), ctypes.c_void_p(stream))
        libc.free(line.value or 0)
        return length


@dataclass(frozen=True)
class CopyNatives:
    errors: UnixErrors
    scheduler: Scheduler

    @native(OWNER, "posix_fadvise(IJJI)I")
    def advise(self, fd: int, offset: int, size: int, advice: int) -> int | None:
        try:
            os.posix_fadvise(fd, offset, size, advice)
        except OSError as error:
            return error.errno
        return 0

    @native("sun/nio/fs/UnixCopyFile", "transfer(IIJ)V")
    @native(OWNER, "directCopy0(IIJ)I")
    def copy(self, target: int, source: int, cancelled: int) -> int:
        """`cancelled` is 0, or the address of a flag that another thread may set."""
        with self.errors:
            while self._copy_chunk(target, source):
                self.scheduler.yield_now()
                if cancelled and i32[cancelled >> 2]:
                    raise os_error(errno.ECANCELED)
        return 0

    @native("sun/nio/fs/UnixFileSystem", "bufferedCopy0(IIJIJ)V")
    def copy_with_buffer(self, target: int, source: int, buffer: int, size: int, cancelled: int) -> None:
        self.copy(target, source, cancelled)

    def _copy_chunk(self, target: int, source: int) -> int:
        try:
            return os.sendfile(target, source, None, _CHUNK)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOSYS):
                raise
        data = rest = os.read(source, _CHUNK)  # Files such as those of /proc cannot be sent.
        while rest:
            rest = rest[os.write(target, rest) :]
        return len(data)
