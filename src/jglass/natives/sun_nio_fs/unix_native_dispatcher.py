"""`UnixNativeDispatcher`: system calls under their own names. A path is the address of a C string."""

import ctypes
import errno
import os
from dataclasses import dataclass
from functools import cache
from struct import Struct
from typing import Any

from jglass.areas.classes import Class
from jglass.areas.handles import PRIMITIVES, Handle
from jglass.codegen.memory import i32, u8, u64
from jglass.natives.descriptors import Descriptors
from jglass.natives.posix import c_call, c_pointer, c_string, os_error, real_path, to_os
from jglass.natives.registry import native
from jglass.natives.sun_nio_fs._errors import UnixErrors

OWNER = "sun/nio/fs/UnixNativeDispatcher"
_ATTRIBUTES = "Lsun/nio/fs/UnixFileAttributes;"

_ALL_CAPABILITIES = 0b111110 | 1 << 16
"""The JDKs number `openat`, the calls that set times, extended attributes and birth times differently."""
_AT_FDCWD, _AT_SYMLINK_NOFOLLOW, _AT_EMPTY_PATH = -100, 0x100, 0x1000
_STATX_ALL, _STATX_BTIME = 0xFFF, 0x800
_STATX = Struct("=I12xiiiH2xqq16x" + "qI4x" * 4 + "4I112x")
_FIELDS = (
    *("st_nlink", "st_uid", "st_gid", "st_mode", "st_ino", "st_size"),
    *(f"st_{time}time_{unit}" for time in ("a", "birth", "c", "m") for unit in ("sec", "nsec")),
    *("st_rdev", "st_dev", "birthtime_available"),
)
"""Of `UnixFileAttributes`, in the order of `struct statx`."""
_BORN, _MODIFIED = slice(8, 10), slice(12, 14)
_statx = ctypes.create_string_buffer(_STATX.size)
_DIRENT_NAME = 19
_TIMESPECS = Struct("=4q")


@cache
def _plan(klass: Class) -> list[tuple["memoryview[Any]", int, int, int]]:
    """Where each of `_FIELDS` goes. Updates of the JDK have added some, so a class may lack them."""
    fields = ((klass.instance_fields.get(name), index) for index, name in enumerate(_FIELDS))
    return [(*PRIMITIVES[field.kind], field.offset, index) for field, index in fields if field]


def _describe(attributes: Handle, folder: int, path: int | bytes, flags: int) -> None:
    c_call("statx", folder, path, flags, _STATX_ALL, _statx)
    mask, *values, special_major, special_minor, major, minor = _STATX.unpack(_statx)
    if not mask & _STATX_BTIME:
        values[_BORN] = values[_MODIFIED]
    values += os.makedev(special_major, special_minor), os.makedev(major, minor), bool(mask & _STATX_BTIME)
    address = attributes.address
    for view, shift, offset, index in _plan(attributes.klass):
        view[(address + offset) >> shift] = values[index]


def _times(accessed: int, modified: int, unit: int = 1) -> bytes:
    """`unit` is in nanoseconds."""
    return _TIMESPECS.pack(*divmod(accessed * unit, 10**9), *divmod(modified * unit, 10**9))


@dataclass(frozen=True)
class FileNatives:
    descriptors: Descriptors
    errors: UnixErrors

    @native(OWNER, "init()I")
    def capabilities(self) -> int:
        return _ALL_CAPABILITIES

    @native(OWNER, "strerror(I)[B")
    def strerror(self, code: int) -> bytes:
        return to_os(os.strerror(code))

    @native(OWNER, "getcwd()[B")
    def getcwd(self) -> bytes:
        with self.errors:
            return os.getcwdb()

    @native(OWNER, "open0(JII)I")
    def open(self, path: int, flags: int, mode: int) -> int:
        return self.openat(_AT_FDCWD, path, flags, mode)

    @native(OWNER, "openat0(IJII)I")
    def openat(self, folder: int, path: int, flags: int, mode: int) -> int:
        with self.errors:
            return self.descriptors.open(c_string(path), flags, mode, folder)

    @native(OWNER, "dup(I)I")
    def dup(self, fd: int) -> int:
        with self.errors:
            return os.dup(fd)

    @native(OWNER, "close0(I)V")
    def close(self, fd: int) -> None:
        with self.errors:
            self.descriptors.close(fd)

    @native(OWNER, "read(IJI)I", "read0(IJI)I")
    def read(self, fd: int, address: int, size: int) -> int:
        with self.errors:
            return self.descriptors.read(fd, lambda: [u8[address : address + size]])

    @native(OWNER, "write(IJI)I", "write0(IJI)I")
    def write(self, fd: int, address: int, size: int) -> int:
        with self.errors:
            return self.descriptors.write_all(fd, lambda: [u8[address : address + size]], size)


@dataclass(frozen=True)
class DirectoryNatives:
    descriptors: Descriptors
    errors: UnixErrors

    @native(OWNER, "link0(JJ)V")
    def link(self, existing: int, new: int) -> None:
        self.errors.call("link", existing, new)

    @native(OWNER, "symlink0(JJ)V")
    def symlink(self, target: int, link: int) -> None:
        self.errors.call("symlink", target, link)

    @native(OWNER, "unlink0(J)V")
    def unlink(self, path: int) -> None:
        self.errors.call("unlink", path)

    @native(OWNER, "unlinkat0(IJI)V")
    def unlinkat(self, folder: int, path: int, flags: int) -> None:
        self.errors.call("unlinkat", folder, path, flags)

    @native(OWNER, "mknod0(JIJ)V")
    def mknod(self, path: int, mode: int, device: int) -> None:
        with self.errors:
            os.mknod(c_string(path), mode, device)

    @native(OWNER, "rename0(JJ)V")
    def rename(self, old: int, new: int) -> None:
        self.errors.call("rename", old, new)

    @native(OWNER, "renameat0(IJIJ)V")
    def renameat(self, old_folder: int, old: int, new_folder: int, new: int) -> None:
        self.errors.call("renameat", old_folder, old, new_folder, new)

    @native(OWNER, "mkdir0(JI)V")
    def mkdir(self, path: int, mode: int) -> None:
        self.errors.call("mkdir", path, mode)

    @native(OWNER, "rmdir0(J)V")
    def rmdir(self, path: int) -> None:
        self.errors.call("rmdir", path)

    @native(OWNER, "readlink0(J)[B")
    def readlink(self, path: int) -> bytes:
        with self.errors:
            return os.readlink(c_string(path))

    @native(OWNER, "realpath0(J)[B")
    def realpath(self, path: int) -> bytes:
        with self.errors:
            return real_path(path)

    @native(OWNER, "opendir0(J)J")
    def opendir(self, path: int) -> int:
        with self.errors:
            return c_pointer("opendir", path)

    @native(OWNER, "fdopendir(I)J")
    def fdopendir(self, fd: int) -> int:
        with self.errors:
            return c_pointer("fdopendir", fd)

    @native(OWNER, "readdir(J)[B", "readdir0(J)[B")
    def readdir(self, stream: int) -> bytes | None:
        with self.errors:
            entry = c_pointer("readdir64", stream)
        return c_string(entry + _DIRENT_NAME) if entry else None

    @native(OWNER, "closedir(J)V")
    def closedir(self, stream: int) -> None:
        self.descriptors.forget(self.errors.call("dirfd", stream))
        self.errors.call("closedir", stream)


@dataclass(frozen=True)
class AttributeNatives:
    errors: UnixErrors

    @native(OWNER, f"stat0(J{_ATTRIBUTES})V")
    def stat(self, path: int, attributes: Handle) -> None:
        self.fstatat(_AT_FDCWD, path, 0, attributes)

    @native(OWNER, f"stat0(J{_ATTRIBUTES})I")
    def stat_or_errno(self, path: int, attributes: Handle) -> int | None:
        try:
            _describe(attributes, _AT_FDCWD, path, 0)
        except OSError as error:
            return error.errno
        return 0

    @native(OWNER, "stat1(J)I")
    def mode(self, path: int) -> int:
        try:
            return os.stat(c_string(path)).st_mode
        except OSError:
            return 0

    @native(OWNER, f"lstat0(J{_ATTRIBUTES})V")
    def lstat(self, path: int, attributes: Handle) -> None:
        self.fstatat(_AT_FDCWD, path, _AT_SYMLINK_NOFOLLOW, attributes)

    @native(OWNER, f"fstat(I{_ATTRIBUTES})V", f"fstat0(I{_ATTRIBUTES})V")
    def fstat(self, fd: int, attributes: Handle) -> None:
        with self.errors:
            _describe(attributes, fd, b"", _AT_EMPTY_PATH)

    @native(OWNER, f"fstatat0(IJI{_ATTRIBUTES})V")
    def fstatat(self, folder: int, path: int, flags: int, attributes: Handle) -> None:
        with self.errors:
            _describe(attributes, folder, path, flags)

    @native(OWNER, "access0(JI)V")
    def access(self, path: int, mode: int) -> None:
        self.errors.call("access", path, mode)

    @native(OWNER, "access0(JI)I")
    def access_errno(self, path: int, mode: int) -> int | None:
        try:
            return c_call("access", path, mode)
        except OSError as error:
            return error.errno

    @native(OWNER, "exists0(J)Z")
    def exists(self, path: int) -> bool:
        return os.access(c_string(path), os.F_OK)

    @native(OWNER, "chown0(JII)V")
    def chown(self, path: int, uid: int, gid: int) -> None:
        self.errors.call("chown", path, uid, gid)

    @native(OWNER, "lchown0(JII)V")
    def lchown(self, path: int, uid: int, gid: int) -> None:
        self.errors.call("lchown", path, uid, gid)

    @native(OWNER, "fchown(III)V", "fchown0(III)V")
    def fchown(self, fd: int, uid: int, gid: int) -> None:
        self.errors.call("fchown", fd, uid, gid)

    @native(OWNER, "chmod0(JI)V")
    def chmod(self, path: int, mode: int) -> None:
        self.errors.call("chmod", path, mode)

    @native(OWNER, "fchmod(II)V", "fchmod0(II)V")
    def fchmod(self, fd: int, mode: int) -> None:
        self.errors.call("fchmod", fd, mode)

    @native(OWNER, "fchmodat0(IJII)V")
    def fchmodat(self, folder: int, path: int, mode: int, flags: int) -> None:
        self.errors.call("fchmodat", folder, path, mode, flags)

    @native(OWNER, "fchmodatNoFollowSupported0()Z")
    def can_chmod_a_link(self) -> bool:
        return False

    @native(OWNER, "utimes0(JJJ)V")
    def utimes(self, path: int, accessed: int, modified: int) -> None:
        self.errors.call("utimensat", _AT_FDCWD, path, _times(accessed, modified, 1000), 0)

    @native(OWNER, "lutimes0(JJJ)V")
    def lutimes(self, path: int, accessed: int, modified: int) -> None:
        self.errors.call("utimensat", _AT_FDCWD, path, _times(accessed, modified, 1000), _AT_SYMLINK_NOFOLLOW)

    @native(OWNER, "futimes(IJJ)V", "futimes0(IJJ)V")
    def futimes(self, fd: int, accessed: int, modified: int) -> None:
        self.errors.call("futimens", fd, _times(accessed, modified, 1000))

    @native(OWNER, "futimens(IJJ)V", "futimens0(IJJ)V")
    def futimens(self, fd: int, accessed: int, modified: int) -> None:
        self.errors.call("futimens", fd, _times(accessed, modified))

    @native(OWNER, "utimensat0(IJJJI)V")
    def utimensat(self, folder: int, path: int, accessed: int, modified: int, flags: int) -> None:
        self.errors.call("utimensat", folder, path, _times(accessed, modified), flags)

    @native(OWNER, "statvfs0(JLsun/nio/fs/UnixFileStoreAttributes;)V")
    def statvfs(self, path: int, attributes: Handle) -> None:
        with self.errors:
            store = os.statvfs(c_string(path))
        for name in ("f_frsize", "f_blocks", "f_bfree", "f_bavail"):
            attributes[name] = getattr(store, name)

    @native(OWNER, "fgetxattr0(IJJI)I")
    def fgetxattr(self, fd: int, name: int, value: int, size: int) -> int:
        return self.errors.call("fgetxattr", fd, name, value, size)

    @native(OWNER, "fsetxattr0(IJJI)V")
    def fsetxattr(self, fd: int, name: int, value: int, size: int) -> None:
        self.errors.call("fsetxattr", fd, name, value, size, 0)

    @native(OWNER, "fremovexattr0(IJ)V")
    def fremovexattr(self, fd: int, name: int) -> None:
        self.errors.call("fremovexattr", fd, name)

    @native(OWNER, "flistxattr(IJI)I")
    def flistxattr(self, fd: int, names: int, size: int) -> int:
        return self.errors.call("flistxattr", fd, names, size)


@dataclass(frozen=True)
class AccountNatives:
    """`struct passwd` and `struct group` both begin with a name, a password and a number."""

    errors: UnixErrors

    @native(OWNER, "getpwuid(I)[B")
    def user_name(self, uid: int) -> bytes:
        return self._name("getpwuid", uid)

    @native(OWNER, "getgrgid(I)[B")
    def group_name(self, gid: int) -> bytes:
        return self._name("getgrgid", gid)

    @native(OWNER, "getpwnam0(J)I")
    def user_id(self, name: int) -> int:
        return self._number("getpwnam", name)

    @native(OWNER, "getgrnam0(J)I")
    def group_id(self, name: int) -> int:
        return self._number("getgrnam", name)

    def _name(self, function: str, number: int) -> bytes:
        with self.errors:
            if entry := c_pointer(function, number):
                return c_string(u64[entry >> 3])
            raise os_error(errno.ENOENT)

    def _number(self, function: str, name: int) -> int:
        try:
            entry = c_pointer(function, name)
        except OSError:
            return -1
        return i32[(entry + 16) >> 2] if entry else -1
