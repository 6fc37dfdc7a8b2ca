"""`java.io.UnixFileSystem`, behind `java.io.File`. Most of its methods report failure as false or 0."""

import errno
import os
import stat
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from jglass.areas.handles import Handle
from jglass.areas.objects import text_of
from jglass.natives.posix import from_os, io_errors, real_path, to_os
from jglass.natives.registry import native

OWNER = "java/io/UnixFileSystem"
_EXISTS, _REGULAR, _DIRECTORY = 1, 2, 4
_NAME_MAX = 255


def _signatures(name: str, descriptor: str) -> tuple[str, str]:
    """From JDK 21 on, the natives' names end in 0."""
    return name + descriptor, f"{name}0{descriptor}"


def _path(file: Handle) -> bytes:
    return to_os(text_of(file["path"]))


def _status(file: Handle) -> os.stat_result | None:
    try:
        return os.stat(_path(file))
    except OSError:
        return None


def _succeeds(call: Callable[..., object], *arguments: Any, **options: Any) -> bool:
    try:
        call(*arguments, **options)
    except OSError:
        return False
    return True


def _canonical(path: bytes) -> bytes:
    """Resolves the longest start of the path that exists, and only tidies the rest."""
    start = path
    while start:
        try:
            return os.path.normpath(real_path(start).rstrip(b"/") + path[len(start) :] or b"/")
        except OSError as error:
            if start != path and error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.EACCES):
                raise
        start = start.rpartition(b"/")[0]
    return os.path.normpath(path)


@dataclass(frozen=True)
class UnixFileSystemNatives:
    @native(OWNER, "canonicalize0(Ljava/lang/String;)Ljava/lang/String;")
    def canonicalize(self, this: Handle, path: str) -> str:
        with io_errors:
            return from_os(_canonical(to_os(path)))

    @native(OWNER, "getBooleanAttributes0(Ljava/io/File;)I")
    def attributes(self, this: Handle, file: Handle) -> int:
        status = _status(file)
        if status is None:
            return 0
        return _EXISTS | _REGULAR * stat.S_ISREG(status.st_mode) | _DIRECTORY * stat.S_ISDIR(status.st_mode)

    @native(OWNER, *_signatures("checkAccess", "(Ljava/io/File;I)Z"))
    def check_access(self, this: Handle, file: Handle, access: int) -> bool:
        return os.access(_path(file), access)

    @native(OWNER, *_signatures("getLastModifiedTime", "(Ljava/io/File;)J"))
    def last_modified(self, this: Handle, file: Handle) -> int:
        status = _status(file)
        return status.st_mtime_ns // 1_000_000 if status else 0

    @native(OWNER, *_signatures("setLastModifiedTime", "(Ljava/io/File;J)Z"))
    def set_last_modified(self, this: Handle, file: Handle, milliseconds: int) -> bool:
        status = _status(file)
        return status is not None and _succeeds(
            os.utime, _path(file), ns=(status.st_atime_ns, milliseconds * 1_000_000)
        )

    @native(OWNER, *_signatures("getLength", "(Ljava/io/File;)J"))
    def length(self, this: Handle, file: Handle) -> int:
        status = _status(file)
        return status.st_size if status else 0

    @native(OWNER, *_signatures("setPermission", "(Ljava/io/File;IZZ)Z"))
    def set_permission(self, this: Handle, file: Handle, access: int, enable: bool, owner_only: bool) -> bool:
        status, bits = _status(file), access * (0o100 if owner_only else 0o111)
        return status is not None and _succeeds(
            os.chmod, _path(file), status.st_mode | bits if enable else status.st_mode & ~bits
        )

    @native(OWNER, *_signatures("setReadOnly", "(Ljava/io/File;)Z"))
    def set_read_only(self, this: Handle, file: Handle) -> bool:
        return self.set_permission(this, file, os.W_OK, enable=False, owner_only=False)

    @native(OWNER, *_signatures("createFileExclusively", "(Ljava/lang/String;)Z"))
    def create_file(self, this: Handle, path: str) -> bool:
        with io_errors:
            try:
                os.close(os.open(to_os(path), os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o666))
            except FileExistsError:
                return False
        return True

    @native(OWNER, "delete0(Ljava/io/File;)Z")
    def delete(self, this: Handle, file: Handle) -> bool:
        return _succeeds(os.unlink, _path(file)) or _succeeds(os.rmdir, _path(file))

    @native(OWNER, *_signatures("list", "(Ljava/io/File;)[Ljava/lang/String;"))
    def names(self, this: Handle, folder: Handle) -> list[str] | None:
        try:
            return [from_os(name) for name in os.listdir(_path(folder))]
        except OSError:
            return None

    @native(OWNER, *_signatures("createDirectory", "(Ljava/io/File;)Z"))
    def create_directory(self, this: Handle, file: Handle) -> bool:
        return _succeeds(os.mkdir, _path(file))

    @native(OWNER, "rename0(Ljava/io/File;Ljava/io/File;)Z")
    def rename(self, this: Handle, old: Handle, new: Handle) -> bool:
        return _succeeds(os.rename, _path(old), _path(new))

    @native(OWNER, *_signatures("getSpace", "(Ljava/io/File;I)J"))
    def space(self, this: Handle, file: Handle, which: int) -> int:
        try:
            store = os.statvfs(_path(file))
        except OSError:
            return 0
        blocks = (store.f_blocks, store.f_bfree, store.f_bavail)[which]
        return blocks * store.f_frsize

    @native(OWNER, "getNameMax0(Ljava/lang/String;)J")
    def longest_name(self, this: Handle, folder: str | None) -> int:
        try:
            return _NAME_MAX if folder is None else os.pathconf(to_os(folder), "PC_NAME_MAX")
        except OSError:
            return _NAME_MAX
