"""`java.io.FileDescriptor`, and the cleaner that closes a forgotten one."""

import fcntl
import os
from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.natives.descriptors import Descriptors
from jglass.natives.posix import Raising, io_errors
from jglass.natives.registry import native

OWNER = "java/io/FileDescriptor"


@dataclass(frozen=True)
class FileDescriptorNatives:
    descriptors: Descriptors

    @native(OWNER, "getHandle(I)J")
    def windows_handle(self) -> int:
        return -1

    @native(OWNER, "getAppend(I)Z")
    def appends(self, fd: int) -> bool:
        try:
            return bool(fcntl.fcntl(fd, fcntl.F_GETFL) & os.O_APPEND)
        except OSError:
            return False

    @native(OWNER, "sync()V", "sync0()V")
    def sync(self, this: Handle) -> None:
        with Raising("java/io/SyncFailedException", "sync failed"):
            self.descriptors.sync(this["fd"])

    @native(OWNER, "close0()V")
    def close(self, this: Handle) -> None:
        fd, this["fd"] = this["fd"], -1
        if not 0 <= fd <= 2:
            self.close_number(fd)
            return
        # A standard stream's number stays taken, or the next file to be opened would receive its output.
        with io_errors:
            null = os.open(os.devnull, os.O_WRONLY)
            self.descriptors.replace(fd, null)
            os.close(null)

    @native("java/io/FileCleanable", "cleanupClose0(IJ)V")
    def close_number(self, fd: int) -> None:
        if fd != -1:
            with io_errors:
                self.descriptors.close(fd)
