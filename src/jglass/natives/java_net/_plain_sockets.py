"""What JDK 17's older stream and datagram sockets share."""

import _socket
from _socket import IPPROTO_IP, IPPROTO_TCP, SOL_SOCKET
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from select import POLLIN

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.natives.descriptors import Descriptors
from jglass.natives.posix import c_call
from jglass.natives.sockets import SOCKET_EXCEPTION, Endpoint, SocketErrors, Sockets, endpoint_of, local_address

BOUND_ADDRESS = 0xF
OPTIONS = {
    0x1: (IPPROTO_TCP, _socket.TCP_NODELAY),
    0x3: (IPPROTO_IP, _socket.IP_TOS),
    0x4: (SOL_SOCKET, _socket.SO_REUSEADDR),
    0x8: (SOL_SOCKET, _socket.SO_KEEPALIVE),
    0xE: (SOL_SOCKET, _socket.SO_REUSEPORT),
    0x20: (SOL_SOCKET, _socket.SO_BROADCAST),
    0x80: (SOL_SOCKET, _socket.SO_LINGER),
    0x1001: (SOL_SOCKET, _socket.SO_SNDBUF),
    0x1002: (SOL_SOCKET, _socket.SO_RCVBUF),
    0x1003: (SOL_SOCKET, _socket.SO_OOBINLINE),
}
"""By their numbers in `java.net.SocketOptions`."""


@contextmanager
def plain_errors(detail: str = "", only: type[OSError] = OSError) -> Iterator[None]:
    try:
        yield
    except InterruptedError:
        raise Throw(SOCKET_EXCEPTION, "Socket closed") from None
    except OSError as error:
        with SocketErrors(f"{{}} ({detail})" if detail and isinstance(error, only) else "{}"):
            raise


def number_of(descriptor: Handle | None) -> int:
    if descriptor is None or descriptor["fd"] == -1:
        raise Throw(SOCKET_EXCEPTION, "Socket closed")
    return descriptor["fd"]


def fd_of(socket: Handle) -> int:
    return number_of(socket["fd"])


@dataclass(frozen=True)
class PlainSockets:
    descriptors: Descriptors
    sockets: Sockets

    def bind(self, socket: Handle, address: Handle, port: int) -> int:
        """Gives the port, which the system chooses if it is 0."""
        sockaddr = endpoint_of(address, port).pack(self.sockets.family())
        with plain_errors("Bind failed"):
            c_call("bind", fd_of(socket), sockaddr, len(sockaddr))
            return Endpoint.unpack(local_address(fd_of(socket))).port

    def bound_address(self, socket: Handle) -> Handle:
        return self.sockets.inet_address(Endpoint.unpack(local_address(fd_of(socket))))

    def wait_to_read(self, fd: int, milliseconds: int, timed_out: str) -> None:
        if not self.descriptors.poll(fd, POLLIN, self.descriptors.deadline(milliseconds or -1)):
            raise Throw("java/net/SocketTimeoutException", timed_out)

    def close(self, socket: Handle) -> None:
        descriptor = socket["fd"]
        fd, descriptor["fd"] = descriptor["fd"], -1
        with suppress(OSError):
            self.descriptors.close(fd)
