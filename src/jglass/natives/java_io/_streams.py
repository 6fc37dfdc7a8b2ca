"""What `FileInputStream`, `FileOutputStream` and `RandomAccessFile` share."""

import errno
import os
import stat
from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.natives.descriptors import Buffers, Descriptors, array_range
from jglass.natives.posix import IO_EXCEPTION, io_errors, os_error, to_os


def fd_of(stream: Handle) -> int:
    descriptor = stream["fd"]
    fd = -1 if descriptor is None else descriptor["fd"]
    if fd == -1:
        raise Throw(IO_EXCEPTION, "Stream Closed")
    return fd


def _check_range(array: Handle, offset: int, length: int) -> None:
    if offset < 0 or length < 0 or array.length - offset < length:
        raise Throw("IndexOutOfBoundsException")


@dataclass(frozen=True)
class Streams:
    descriptors: Descriptors

    def open(self, stream: Handle, name: str, flags: int) -> None:
        path = name.rstrip("/") or name[:1]
        try:
            fd = self.descriptors.open(to_os(path), flags)
            if self.descriptors.kind(fd) == stat.S_IFDIR:
                self.descriptors.close(fd)
                raise os_error(errno.EISDIR)
        except OSError as error:
            raise Throw("java/io/FileNotFoundException", f"{name} ({error.strerror})") from None
        descriptor = stream["fd"]
        descriptor["fd"], descriptor["append"] = fd, bool(flags & os.O_APPEND)

    def read_byte(self, stream: Handle) -> int:
        byte = memoryview(bytearray(1))
        return byte[0] if self._read(stream, lambda: [byte]) else -1

    def read(self, stream: Handle, array: Handle, offset: int, length: int) -> int:
        _check_range(array, offset, length)
        return length and (self._read(stream, array_range(array, offset, length)) or -1)

    def _read(self, stream: Handle, buffers: Buffers) -> int:
        with io_errors:
            try:
                return self.descriptors.read(fd_of(stream), buffers)
            except InterruptedError:
                return 0  # Another thread closed the stream, as `Process.destroy` does, so it has ended.

    def write_byte(self, stream: Handle, byte: int) -> None:
        self._write(stream, lambda: [memoryview(bytes([byte & 0xFF]))])

    def write(self, stream: Handle, array: Handle, offset: int, length: int) -> None:
        _check_range(array, offset, length)
        while length:
            written = self._write(stream, array_range(array, offset, length))
            offset, length = offset + written, length - written

    def _write(self, stream: Handle, buffers: Buffers) -> int:
        with io_errors:
            try:
                return self.descriptors.write(fd_of(stream), buffers)
            except InterruptedError:
                raise Throw(IO_EXCEPTION, "Stream Closed") from None
