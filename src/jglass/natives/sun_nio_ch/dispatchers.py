"""Reading, writing and closing, for channels of every kind.

JDK 21 moved most of `FileDispatcherImpl`'s natives up into `UnixFileDispatcherImpl` and `UnixDispatcher`.
"""

import os
from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.codegen.memory import u8
from jglass.natives.descriptors import Descriptors
from jglass.natives.posix import io_errors
from jglass.natives.registry import native
from jglass.natives.sun_nio_ch._status import EOF, FD, status_of, vector

FILE_17, FILE = "sun/nio/ch/FileDispatcherImpl", "sun/nio/ch/UnixFileDispatcherImpl"
UNIX, SOCKET, DATAGRAM = (f"sun/nio/ch/{kind}Dispatcher" for kind in ("Unix", "Socket", "Datagram"))
READ, READ_VECTOR = f"read0({FD}JI)I", f"readv0({FD}JI)J"
WRITE, WRITE_VECTOR = f"write0({FD}JI)I", f"writev0({FD}JI)J"


class _Errors:
    """As `io_errors`, but one kind of `OSError` has an exception of its own."""

    def __init__(self, special: type[OSError], exception: str, message: str | None = None) -> None:
        self._special, self._exception, self._message = special, exception, message

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, self._special):
            raise Throw(self._exception, self._message) from None
        io_errors.__exit__(kind, error, traceback)


_socket_errors = _Errors(ConnectionResetError, "sun/net/ConnectionResetException", "Connection reset")
_datagram_errors = _Errors(ConnectionRefusedError, "java/net/PortUnreachableException")


@dataclass
class DispatcherNatives:
    descriptors: Descriptors

    @native(FILE_17, "init()V", "init0()V")
    @native(UNIX, "init()V")
    def set_up(self) -> None:
        pass

    def _known(self, file: Handle) -> int:
        """Once its kind is known, the intrinsics take over."""
        self.descriptors.kind(fd := file["fd"])
        return fd

    def _read(self, fd: int, buffers: list[memoryview]) -> int:
        return self.descriptors.read(fd, lambda: buffers) or EOF

    def _write(self, fd: int, buffers: list[memoryview]) -> int:
        return self.descriptors.write_all(fd, lambda: buffers, sum(map(len, buffers)))

    @native(FILE_17, READ)
    @native(FILE, READ)
    def read(self, file: Handle, address: int, size: int) -> int:
        return status_of(lambda: self._read(file["fd"], [u8[address : address + size]]))

    @native(FILE_17, READ_VECTOR)
    @native(FILE, READ_VECTOR)
    def read_vector(self, file: Handle, address: int, count: int) -> int:
        return status_of(lambda: self._read(file["fd"], vector(address, count)))

    @native(FILE_17, WRITE)
    @native(FILE, WRITE)
    @native(SOCKET, WRITE)
    def write(self, file: Handle, address: int, size: int) -> int:
        return status_of(lambda: self._write(file["fd"], [u8[address : address + size]]))

    @native(FILE_17, WRITE_VECTOR)
    @native(FILE, WRITE_VECTOR)
    @native(SOCKET, WRITE_VECTOR)
    def write_vector(self, file: Handle, address: int, count: int) -> int:
        return status_of(lambda: self._write(file["fd"], vector(address, count)))

    @native(FILE_17, f"pread0({FD}JIJ)I")
    @native(FILE, f"pread0({FD}JIJ)I")
    def read_at(self, file: Handle, address: int, size: int, position: int) -> int:
        return status_of(lambda: os.preadv(self._known(file), [u8[address : address + size]], position) or EOF)

    @native(FILE_17, f"pwrite0({FD}JIJ)I")
    @native(FILE, f"pwrite0({FD}JIJ)I")
    def write_at(self, file: Handle, address: int, size: int, position: int) -> int:
        return status_of(lambda: os.pwrite(self._known(file), u8[address : address + size], position))

    @native(SOCKET, READ)
    def read_socket(self, socket: Handle, address: int, size: int) -> int:
        return status_of(lambda: self._read(socket["fd"], [u8[address : address + size]]), _socket_errors)

    @native(SOCKET, READ_VECTOR)
    def read_socket_vector(self, socket: Handle, address: int, count: int) -> int:
        return status_of(lambda: self._read(socket["fd"], vector(address, count)), _socket_errors)

    @native(DATAGRAM, READ)
    def read_datagram(self, socket: Handle, address: int, size: int) -> int:
        return status_of(lambda: self._read(socket["fd"], [u8[address : address + size]]), _datagram_errors)

    @native(DATAGRAM, READ_VECTOR)
    def read_datagram_vector(self, socket: Handle, address: int, count: int) -> int:
        return status_of(lambda: self._read(socket["fd"], vector(address, count)), _datagram_errors)

    @native(DATAGRAM, WRITE)
    def write_datagram(self, socket: Handle, address: int, size: int) -> int:
        return status_of(lambda: self._write(socket["fd"], [u8[address : address + size]]), _datagram_errors)

    @native(DATAGRAM, WRITE_VECTOR)
    def write_datagram_vector(self, socket: Handle, address: int, count: int) -> int:
        return status_of(lambda: self._write(socket["fd"], vector(address, count)), _datagram_errors)

    @native(FILE_17, f"close0({FD})V")
    @native(UNIX, f"close0({FD})V")
    def close(self, file: Handle) -> None:
        self.close_number(file["fd"])

    @native(FILE_17, "closeIntFD(I)V")
    @native(FILE, "closeIntFD(I)V")
    @native("sun/nio/ch/InheritedChannel", "close0(I)V")
    def close_number(self, fd: int) -> None:
        if fd != -1:
            with io_errors:
                self.descriptors.close(fd)

    @native(FILE_17, f"preClose0({FD})V")
    @native(UNIX, f"preClose0({FD})V")
    def begin_closing(self, file: Handle) -> None:
        with io_errors:
            self.descriptors.hang_up(file["fd"])

    @native(FILE_17, f"dup0({FD}{FD})V")
    @native(DATAGRAM, f"dup0({FD}{FD})V")
    def duplicate(self, source: Handle, target: Handle) -> None:
        with io_errors:
            self.descriptors.replace(target["fd"], source["fd"])
