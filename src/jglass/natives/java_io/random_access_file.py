"""`java.io.RandomAccessFile`."""

import os
from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.natives.descriptors import file_size
from jglass.natives.java_io._streams import Streams, fd_of
from jglass.natives.posix import io_errors
from jglass.natives.registry import native

OWNER = "java/io/RandomAccessFile"
_FLAGS = {2: os.O_RDWR | os.O_CREAT, 4: os.O_SYNC, 8: os.O_DSYNC}
"""By the bit of the class's own mode."""


@dataclass(frozen=True)
class RandomAccessFileNatives:
    streams: Streams

    @native(OWNER, "open0(Ljava/lang/String;I)V")
    def open(self, this: Handle, name: str, mode: int) -> None:
        self.streams.open(this, name, sum(flags for bit, flags in _FLAGS.items() if mode & bit))

    @native(OWNER, "read0()I")
    def read_byte(self, this: Handle) -> int:
        return self.streams.read_byte(this)

    @native(OWNER, "readBytes([BII)I", "readBytes0([BII)I")
    def read(self, this: Handle, array: Handle, offset: int, length: int) -> int:
        return self.streams.read(this, array, offset, length)

    @native(OWNER, "write0(I)V")
    def write_byte(self, this: Handle, byte: int) -> None:
        self.streams.write_byte(this, byte)

    @native(OWNER, "writeBytes([BII)V", "writeBytes0([BII)V")
    def write(self, this: Handle, array: Handle, offset: int, length: int) -> None:
        self.streams.write(this, array, offset, length)

    @native(OWNER, "getFilePointer()J")
    def position(self, this: Handle) -> int:
        with io_errors:
            return os.lseek(fd_of(this), 0, os.SEEK_CUR)

    @native(OWNER, "seek0(J)V")
    def seek(self, this: Handle, position: int) -> None:
        with io_errors:
            os.lseek(fd_of(this), position, os.SEEK_SET)

    @native(OWNER, "length()J", "length0()J")
    def length(self, this: Handle) -> int:
        with io_errors:
            return file_size(fd_of(this))

    @native(OWNER, "setLength(J)V", "setLength0(J)V")
    def set_length(self, this: Handle, length: int) -> None:
        with io_errors:
            os.ftruncate(fd_of(this), length)
        if self.position(this) > length:
            self.seek(this, length)
