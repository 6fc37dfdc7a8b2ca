"""`java.io.FileInputStream`."""

import os
import stat
from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.natives.descriptors import bytes_available, file_size
from jglass.natives.java_io._streams import Streams, fd_of
from jglass.natives.posix import io_errors
from jglass.natives.registry import native

OWNER = "java/io/FileInputStream"


@dataclass(frozen=True)
class FileInputStreamNatives:
    streams: Streams

    @native(OWNER, "open0(Ljava/lang/String;)V")
    def open(self, this: Handle, name: str) -> None:
        self.streams.open(this, name, os.O_RDONLY)

    @native(OWNER, "read0()I")
    def read_byte(self, this: Handle) -> int:
        return self.streams.read_byte(this)

    @native(OWNER, "readBytes([BII)I")
    def read(self, this: Handle, array: Handle, offset: int, length: int) -> int:
        return self.streams.read(this, array, offset, length)

    @native(OWNER, "length0()J")
    def length(self, this: Handle) -> int:
        with io_errors:
            return file_size(fd_of(this))

    @native(OWNER, "position0()J")
    def position(self, this: Handle) -> int:
        with io_errors:
            return os.lseek(fd_of(this), 0, os.SEEK_CUR)

    @native(OWNER, "skip0(J)J")
    def skip(self, this: Handle, count: int) -> int:
        start = self.position(this)
        with io_errors:
            return os.lseek(fd_of(this), count, os.SEEK_CUR) - start

    @native(OWNER, "available0()I")
    def available(self, this: Handle) -> int:
        with io_errors:
            return bytes_available(fd_of(this))

    @native(OWNER, "isRegularFile0(Ljava/io/FileDescriptor;)Z")
    def is_regular_file(self, this: Handle, descriptor: Handle) -> bool:
        try:
            return stat.S_ISREG(os.fstat(descriptor["fd"]).st_mode)
        except OSError:
            return False
