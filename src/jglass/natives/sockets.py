"""What the natives of `java.net` and `sun.nio.ch` share: addresses, options, connecting and accepting."""

import _socket
import ctypes
import errno
import os
import struct
from _socket import AF_INET, AF_INET6, IPPROTO_IP, IPPROTO_IPV6, SOL_SOCKET
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from select import POLLHUP, POLLOUT
from typing import NamedTuple

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.loading.java import Java
from jglass.natives.descriptors import Descriptors
from jglass.natives.posix import Raising, c_call, os_error

SOCKET_EXCEPTION = "java/net/SocketException"
INET_ADDRESS = "Ljava/net/InetAddress;"
IPV6_ADDRESSES = Path("/proc/net/if_inet6")

_MAPPED_PREFIX = bytes(10) + b"\xff\xff"
_SOCKADDR_SIZE = 128
_IP_MULTICAST_ALL, _IPV6_MULTICAST_ALL = 49, 29
_SMALLEST_RECEIVE_BUFFER = 1024
_BUFFER_SIZES = ((SOL_SOCKET, _socket.SO_SNDBUF), (SOL_SOCKET, _socket.SO_RCVBUF))
_LINGER = (SOL_SOCKET, _socket.SO_LINGER)
_EXCEPTIONS = {
    errno.EPROTO: "ProtocolException",
    errno.EHOSTUNREACH: "NoRouteToHostException",
    **dict.fromkeys((errno.ECONNREFUSED, errno.ETIMEDOUT, errno.ENOTCONN), "ConnectException"),
    **dict.fromkeys((errno.EADDRINUSE, errno.EADDRNOTAVAIL, errno.EACCES), "BindException"),
}


class SocketErrors:
    """Within `with`, an `OSError` becomes the exception of `java.net` that its `errno` calls for."""

    def __init__(self, message: str = "{}") -> None:
        self._message = message

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, OSError):
            name = _EXCEPTIONS.get(error.errno or 0, "SocketException")
            raise Throw(f"java/net/{name}", self._message.format(error.strerror)) from None


socket_errors, option_errors = SocketErrors(), Raising(SOCKET_EXCEPTION)


class Endpoint(NamedTuple):
    ip: bytes
    port: int = 0
    scope: int = 0

    @classmethod
    def unpack(cls, sockaddr: bytes) -> "Endpoint":
        port = int.from_bytes(sockaddr[2:4])
        if family_of(sockaddr) == AF_INET:
            return cls(sockaddr[4:8], port)
        return cls(sockaddr[8:24].removeprefix(_MAPPED_PREFIX), port, *struct.unpack_from("I", sockaddr, 24))

    def pack(self, family: int) -> bytes:
        start = struct.pack("H", family) + self.port.to_bytes(2)
        if family == AF_INET:
            if len(self.ip) != 4:
                raise Throw(SOCKET_EXCEPTION, "Protocol family unavailable")
            return start + self.ip + bytes(8)
        ip = self.ip if len(self.ip) == 16 else _MAPPED_PREFIX + self.ip if any(self.ip) else bytes(16)
        return start + bytes(4) + ip + struct.pack("i", self.scope)


def family_of(sockaddr: bytes) -> int:
    return struct.unpack_from("H", sockaddr)[0]


def endpoint_of(address: Handle, port: int = 0) -> Endpoint:
    """Of an `InetAddress`."""
    if address.klass.name == "java/net/Inet4Address":
        return Endpoint(address["holder"]["address"].to_bytes(4, signed=True), port)
    holder = address["holder6"]
    return Endpoint(holder["ipaddress"].bytes().tobytes(), port, holder["scope_id"])


def call_for_address(name: str, *arguments: int) -> tuple[int, bytes]:
    """Calls a function whose last two parameters receive a `sockaddr` and its size."""
    sockaddr, size = ctypes.create_string_buffer(_SOCKADDR_SIZE), ctypes.c_uint(_SOCKADDR_SIZE)
    return c_call(name, *arguments, sockaddr, ctypes.byref(size)), sockaddr.raw[: size.value]


def local_address(fd: int) -> bytes:
    return call_for_address("getsockname", fd)[1]


def remote_address(fd: int) -> bytes:
    return call_for_address("getpeername", fd)[1]


def unix_path(sockaddr: bytes) -> bytes:
    return sockaddr[2:].partition(b"\0")[0]


def can_open(family: int) -> bool:
    try:
        _socket.socket(family).close()
    except OSError:
        return False
    return True


@dataclass
class Sockets:
    descriptors: Descriptors
    java: Java

    @cached_property
    def has_ipv6(self) -> bool:
        if self.java.call_static("java/lang/Boolean", "getBoolean(Ljava/lang/String;)Z", "java.net.preferIPv4Stack"):
            return False
        return can_open(AF_INET6) and IPV6_ADDRESSES.exists() and bool(IPV6_ADDRESSES.read_bytes())

    def family(self, prefer_ipv6: bool = True) -> int:
        return AF_INET6 if prefer_ipv6 and self.has_ipv6 else AF_INET

    def inet_address(self, endpoint: Endpoint, host: str | None = None) -> Handle:
        if len(endpoint.ip) == 4:
            return self.java.new("java/net/Inet4Address", "(Ljava/lang/String;[B)V", host, endpoint.ip)
        scope = endpoint.scope or -1
        return self.java.new("java/net/Inet6Address", "(Ljava/lang/String;[BI)V", host, endpoint.ip, scope)

    def open(self, family: int, stream: bool, reuse: bool = False) -> int:
        fd = _socket.socket(family, _socket.SOCK_STREAM if stream else _socket.SOCK_DGRAM).detach()
        socket = self.descriptors.socket(fd)
        if reuse:
            socket.setsockopt(SOL_SOCKET, _socket.SO_REUSEADDR, 1)
        if family == AF_INET6:
            socket.setsockopt(IPPROTO_IPV6, _socket.IPV6_V6ONLY, 0)
        if not stream:
            # Linux would deliver the datagrams of groups that only other sockets have joined.
            with suppress(OSError):
                socket.setsockopt(IPPROTO_IP, _IP_MULTICAST_ALL, 0)
                if family == AF_INET6:
                    socket.setsockopt(IPPROTO_IPV6, _IPV6_MULTICAST_ALL, 0)
        return fd

    def option(self, fd: int, level: int, name: int) -> int:
        socket = self.descriptors.socket(fd)
        if (level, name) == _LINGER:
            on, seconds = struct.unpack("ii", socket.getsockopt(level, name, 8))
            return seconds if on else -1
        value = socket.getsockopt(level, name)
        return value // 2 if (level, name) in _BUFFER_SIZES else value  # Linux doubles what it is given.

    def set_option(self, fd: int, level: int, name: int, value: int | bytes) -> None:
        if isinstance(value, int):
            if (level, name) == _LINGER:
                value = struct.pack("ii", value >= 0, max(value, 0))
            elif (level, name) == (IPPROTO_IP, _socket.IP_TOS):
                value &= 0xFE
            elif (level, name) == (SOL_SOCKET, _socket.SO_RCVBUF):
                value = max(value, _SMALLEST_RECEIVE_BUFFER)
        self.descriptors.socket(fd).setsockopt(level, name, value)

    def connect(self, fd: int, sockaddr: bytes, deadline: int | None = None) -> bool:
        """False if it is still in progress: the socket does not block, or the deadline has passed."""
        blocking = os.get_blocking(fd)
        while code := _begin_connecting(fd, sockaddr, blocking):
            if code == errno.EINPROGRESS:
                return blocking and self.finish_connecting(fd, deadline)
            if code != errno.EAGAIN or not blocking or family_of(sockaddr) != _socket.AF_UNIX:
                raise os_error(code)
            # A Unix-domain listener's backlog is full, and no event tells when it has room.
            self.descriptors.pause(fd)
        return True

    def finish_connecting(self, fd: int, deadline: int | None) -> bool:
        happened = self.descriptors.poll(fd, POLLOUT, deadline)
        if happened:
            self.check_connected(fd)
        if happened & POLLHUP:
            raise os_error(errno.ENOTCONN)
        return bool(happened)

    def check_connected(self, fd: int) -> None:
        if code := self.option(fd, SOL_SOCKET, _socket.SO_ERROR):
            raise os_error(code)

    def disconnect(self, fd: int) -> None:
        c_call("connect", fd, bytes(_SOCKADDR_SIZE), _SOCKADDR_SIZE)

    def send_urgent(self, fd: int, byte: int) -> int:
        data, flags = bytes([byte & 0xFF]), _socket.MSG_OOB | _socket.MSG_DONTWAIT
        return self.descriptors.retry(fd, POLLOUT, lambda: c_call("send", fd, data, 1, flags))

    def accept(self, fd: int) -> tuple[int, bytes]:
        """The new descriptor, and the peer's `sockaddr`."""
        while True:
            self.descriptors.when_readable(fd)
            with suppress(ConnectionAbortedError):
                accepted, peer = call_for_address("accept", fd)
                os.set_inheritable(accepted, False)
                return accepted, peer


def _begin_connecting(fd: int, sockaddr: bytes, blocking: bool) -> int | None:
    """Gives the `errno`."""
    os.set_blocking(fd, False)
    try:
        return c_call("connect", fd, sockaddr, len(sockaddr))
    except OSError as error:
        return error.errno
    finally:
        os.set_blocking(fd, blocking)
