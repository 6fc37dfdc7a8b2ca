"""`FileSystemPreferences`: the lock files by which processes share preferences. Failure is an `errno`."""

import fcntl
import os
from dataclasses import dataclass

from jglass.natives.posix import to_os
from jglass.natives.registry import native

OWNER = "java/util/prefs/FileSystemPreferences"


@dataclass(frozen=True)
class PreferencesNatives:
    @native(OWNER, "chmod(Ljava/lang/String;I)I")
    def chmod(self, path: str, mode: int) -> int | None:
        try:
            os.chmod(to_os(path), mode)
        except OSError as error:
            return error.errno
        return 0

    @native(OWNER, "lockFile0(Ljava/lang/String;IZ)[I")
    def lock(self, path: str, mode: int, shared: bool) -> list[int | None]:
        """The descriptor or 0, and the error."""
        fd, mask = 0, os.umask(0)
        try:
            fd = os.open(to_os(path), os.O_RDONLY if shared else os.O_WRONLY | os.O_CREAT, mode)
            fcntl.lockf(fd, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except OSError as error:
            if fd:
                os.close(fd)
            return [0, error.errno]
        finally:
            os.umask(mask)
        return [fd, 0]

    @native(OWNER, "unlockFile0(I)I")
    def unlock(self, fd: int) -> int | None:
        try:
            os.close(fd)
        except OSError as error:
            return error.errno
        return 0
