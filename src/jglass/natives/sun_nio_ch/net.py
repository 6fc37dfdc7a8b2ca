"""`sun.nio.ch.Net` and `UnixDomainSockets`: behind socket channels, and `java.net.Socket` too."""

import _socket
import errno
import select
import struct
from _socket import AF_INET6, AF_UNIX, IPPROTO_IP, IPPROTO_IPV6
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.loading.java import Java
from jglass.natives.descriptors import Descriptors, bytes_waiting
from jglass.natives.posix import c_call, io_errors
from jglass.natives.registry import native
from jglass.natives.sockets import (
    INET_ADDRESS,
    SOCKET_EXCEPTION,
    Endpoint,
    Sockets,
    endpoint_of,
    local_address,
    option_errors,
    remote_address,
    socket_errors,
    unix_path,
)
from jglass.natives.sun_nio_ch._status import FD, INTERRUPTED, UNAVAILABLE, status_of

OWNER, UNIX = "sun/nio/ch/Net", "sun/nio/ch/UnixDomainSockets"
_LONGEST_UNIX_PATH = 106
_IP_UNBLOCK_SOURCE, _IP_BLOCK_SOURCE, _IP_ADD_SOURCE, _IP_DROP_SOURCE = range(37, 41)
_MCAST_BLOCK_SOURCE, _MCAST_UNBLOCK_SOURCE, _MCAST_JOIN_SOURCE, _MCAST_LEAVE_SOURCE = 43, 44, 46, 47


@dataclass(frozen=True)
class PlatformNatives:
    sockets: Sockets

    @native(OWNER, "isIPv6Available0()Z")
    def has_ipv6(self) -> bool:
        return self.sockets.has_ipv6

    @native(OWNER, "isReusePortAvailable0()Z", "shouldSetBothIPv4AndIPv6Options0()Z", "canIPv6SocketJoinIPv4Group0()Z")
    @native(OWNER, "canUseIPv6OptionsWithIPv4LocalAddress0()Z")
    @native(UNIX, "init()Z")
    def true_of_linux(self) -> bool:
        return True

    @native(OWNER, "canJoin6WithIPv4Group0()Z", "shouldShutdownWriteBeforeClose0()Z")
    def false_of_linux(self) -> bool:
        return False

    @native(OWNER, "isExclusiveBindAvailable()I")
    def exclusive_bind(self) -> int:
        return -1

    @native(OWNER, "pollinValue()S")
    def readable(self) -> int:
        return select.POLLIN

    @native(OWNER, "polloutValue()S", "pollconnValue()S")
    def writable(self) -> int:
        return select.POLLOUT

    @native(OWNER, "pollerrValue()S")
    def failed(self) -> int:
        return select.POLLERR

    @native(OWNER, "pollhupValue()S")
    def hung_up(self) -> int:
        return select.POLLHUP

    @native(OWNER, "pollnvalValue()S")
    def invalid(self) -> int:
        return select.POLLNVAL


@dataclass(frozen=True)
class ConnectionNatives:
    descriptors: Descriptors
    sockets: Sockets
    java: Java

    @native(OWNER, "socket0(ZZZZ)I")
    def open(self, prefer_ipv6: bool, stream: bool, reuse: bool) -> int:
        with socket_errors:
            return self.sockets.open(self.sockets.family(prefer_ipv6), stream, reuse)

    @native(UNIX, "socket0()I")
    def open_unix(self) -> int:
        with socket_errors:
            return self.sockets.open(AF_UNIX, stream=True)

    @native(OWNER, f"bind0({FD}ZZ{INET_ADDRESS}I)V")
    def bind(self, socket: Handle, prefer_ipv6: bool, exclusive: bool, address: Handle, port: int) -> None:
        _bind(socket, endpoint_of(address, port).pack(self.sockets.family(prefer_ipv6)))

    @native(UNIX, f"bind0({FD}[B)V")
    def bind_unix(self, socket: Handle, path: bytes) -> None:
        _bind(socket, _unix_address(path))

    @native(OWNER, f"listen({FD}I)V")
    def listen(self, socket: Handle, backlog: int) -> None:
        with socket_errors:
            c_call("listen", socket["fd"], backlog)

    @native(OWNER, f"connect0(Z{FD}{INET_ADDRESS}I)I")
    def connect(self, prefer_ipv6: bool, socket: Handle, address: Handle, port: int) -> int:
        return self._connect(socket, endpoint_of(address, port).pack(self.sockets.family(prefer_ipv6)))

    @native(UNIX, f"connect0({FD}[B)I")
    def connect_unix(self, socket: Handle, path: bytes) -> int:
        return self._connect(socket, _unix_address(path))

    def _connect(self, socket: Handle, sockaddr: bytes) -> int:
        with socket_errors:
            try:
                return 1 if self.sockets.connect(socket["fd"], sockaddr) else UNAVAILABLE
            except InterruptedError:
                return INTERRUPTED

    @native(OWNER, f"pollConnect({FD}J)Z")
    def finish_connecting(self, socket: Handle, milliseconds: int) -> bool:
        with socket_errors, suppress(InterruptedError):
            return self.sockets.finish_connecting(socket["fd"], self.descriptors.deadline(milliseconds))
        return False

    @native("sun/nio/ch/UnixAsynchronousSocketChannelImpl", "checkConnect(I)V")
    def check_connected(self, fd: int) -> None:
        with socket_errors:
            self.sockets.check_connected(fd)

    @native(OWNER, f"accept({FD}{FD}[Ljava/net/InetSocketAddress;)I")
    def accept(self, listener: Handle, accepted: Handle, peer: Handle) -> int:
        def describe(sockaddr: bytes) -> Handle:
            endpoint = Endpoint.unpack(sockaddr)
            address = self.sockets.inet_address(endpoint)
            return self.java.new("java/net/InetSocketAddress", f"({INET_ADDRESS}I)V", address, endpoint.port)

        return self._accept(listener, accepted, peer, describe)

    @native(UNIX, f"accept0({FD}{FD}[Ljava/lang/Object;)I")
    def accept_unix(self, listener: Handle, accepted: Handle, peer: Handle) -> int:
        return self._accept(listener, accepted, peer, lambda sockaddr: self.java.value(unix_path(sockaddr), "[B"))

    def _accept(self, listener: Handle, accepted: Handle, peer: Handle, describe: Callable[[bytes], Handle]) -> int:
        def attempt() -> int:
            accepted["fd"], sockaddr = self.sockets.accept(listener["fd"])
            peer[0] = describe(sockaddr)
            return 1

        return status_of(attempt)

    @native(OWNER, f"shutdown({FD}I)V")
    def shut_down(self, socket: Handle, how: int) -> None:
        with socket_errors:
            try:
                c_call("shutdown", socket["fd"], how)
            except OSError as error:
                if error.errno != errno.ENOTCONN:
                    raise

    @native(OWNER, f"localPort({FD})I")
    def local_port(self, socket: Handle) -> int:
        return _endpoint(local_address, socket).port

    @native(OWNER, f"localInetAddress({FD}){INET_ADDRESS}")
    def local_ip(self, socket: Handle) -> Handle:
        return self.sockets.inet_address(_endpoint(local_address, socket))

    @native(OWNER, f"remotePort({FD})I")
    def remote_port(self, socket: Handle) -> int:
        return _endpoint(remote_address, socket).port

    @native(OWNER, f"remoteInetAddress({FD}){INET_ADDRESS}")
    def remote_ip(self, socket: Handle) -> Handle:
        return self.sockets.inet_address(_endpoint(remote_address, socket))

    @native(UNIX, f"localAddress0({FD})[B")
    def local_path(self, socket: Handle) -> bytes:
        with socket_errors:
            return unix_path(local_address(socket["fd"]))

    @native(OWNER, f"poll({FD}IJ)I")
    def poll(self, socket: Handle, events: int, milliseconds: int) -> int:
        with socket_errors, suppress(InterruptedError):
            return self.descriptors.poll(socket["fd"], events, self.descriptors.deadline(milliseconds))
        return 0

    @native(OWNER, f"available({FD})I")
    def available(self, socket: Handle) -> int:
        with socket_errors:
            return bytes_waiting(socket["fd"])

    @native(OWNER, f"sendOOB({FD}B)I")
    def send_urgent(self, socket: Handle, byte: int) -> int:
        return status_of(lambda: self.sockets.send_urgent(socket["fd"], byte))

    @native(OWNER, f"discardOOB({FD})Z")
    def discard_urgent(self, socket: Handle) -> bool:
        with io_errors, suppress(BlockingIOError):
            return bool(self.descriptors.socket(socket["fd"]).recv(8, _socket.MSG_OOB | _socket.MSG_DONTWAIT))
        return False


def _bind(socket: Handle, sockaddr: bytes) -> None:
    with socket_errors:
        c_call("bind", socket["fd"], sockaddr, len(sockaddr))


def _endpoint(which: Callable[[int], bytes], socket: Handle) -> Endpoint:
    with socket_errors:
        return Endpoint.unpack(which(socket["fd"]))


def _unix_address(path: bytes) -> bytes:
    if len(path) > _LONGEST_UNIX_PATH:
        raise Throw(SOCKET_EXCEPTION, "Unix domain path too long")
    return struct.pack("H108s", AF_UNIX, path)


@dataclass(frozen=True)
class OptionNatives:
    sockets: Sockets

    @native(OWNER, f"getIntOption0({FD}ZII)I")
    def option(self, socket: Handle, converted: bool, level: int, name: int) -> int:
        with option_errors:
            return self.sockets.option(socket["fd"], level, name)

    @native(OWNER, f"setIntOption0({FD}ZIIIZ)V")
    def set_option(self, socket: Handle, converted: bool, level: int, name: int, value: int) -> None:
        with option_errors:
            self.sockets.set_option(socket["fd"], level, name, value)

    @native(OWNER, f"joinOrDrop4(Z{FD}III)I")
    def join_ipv4(self, join: bool, socket: Handle, group: int, interface: int, source: int) -> int:
        if source:
            name = _IP_ADD_SOURCE if join else _IP_DROP_SOURCE
        else:
            name = _socket.IP_ADD_MEMBERSHIP if join else _socket.IP_DROP_MEMBERSHIP
        return self._set_multicast(socket, IPPROTO_IP, name, struct.pack("!iii", group, interface, source))

    @native(OWNER, f"blockOrUnblock4(Z{FD}III)I")
    def block_ipv4(self, block: bool, socket: Handle, group: int, interface: int, source: int) -> int:
        name = _IP_BLOCK_SOURCE if block else _IP_UNBLOCK_SOURCE
        return self._set_multicast(socket, IPPROTO_IP, name, struct.pack("!iii", group, interface, source))

    @native(OWNER, f"joinOrDrop6(Z{FD}[BI[B)I")
    def join_ipv6(self, join: bool, socket: Handle, group: bytes, index: int, source: bytes | None) -> int:
        if source is None:
            name = _socket.IPV6_JOIN_GROUP if join else _socket.IPV6_LEAVE_GROUP
            return self._set_multicast(socket, IPPROTO_IPV6, name, struct.pack("16si", group, index))
        name = _MCAST_JOIN_SOURCE if join else _MCAST_LEAVE_SOURCE
        return self._set_multicast(socket, IPPROTO_IPV6, name, _group_and_source(group, index, source))

    @native(OWNER, f"blockOrUnblock6(Z{FD}[BI[B)I")
    def block_ipv6(self, block: bool, socket: Handle, group: bytes, index: int, source: bytes) -> int:
        name = _MCAST_BLOCK_SOURCE if block else _MCAST_UNBLOCK_SOURCE
        return self._set_multicast(socket, IPPROTO_IPV6, name, _group_and_source(group, index, source))

    @native(OWNER, f"setInterface4({FD}I)V")
    def set_ipv4_interface(self, socket: Handle, address: int) -> None:
        self._set_multicast(socket, IPPROTO_IP, _socket.IP_MULTICAST_IF, struct.pack("!i", address))

    @native(OWNER, f"getInterface4({FD})I")
    def ipv4_interface(self, socket: Handle) -> int:
        with socket_errors:
            return _socket.ntohl(self.sockets.option(socket["fd"], IPPROTO_IP, _socket.IP_MULTICAST_IF) & 0xFFFFFFFF)

    @native(OWNER, f"setInterface6({FD}I)V")
    def set_ipv6_interface(self, socket: Handle, index: int) -> None:
        self._set_multicast(socket, IPPROTO_IPV6, _socket.IPV6_MULTICAST_IF, struct.pack("i", index))

    @native(OWNER, f"getInterface6({FD})I")
    def ipv6_interface(self, socket: Handle) -> int:
        with socket_errors:
            return self.sockets.option(socket["fd"], IPPROTO_IPV6, _socket.IPV6_MULTICAST_IF)

    def _set_multicast(self, socket: Handle, level: int, name: int, value: bytes) -> int:
        with socket_errors:
            self.sockets.set_option(socket["fd"], level, name, value)
        return 0


def _group_and_source(group: bytes, index: int, source: bytes) -> bytes:
    """A `struct group_source_req`."""
    return struct.pack("i4x128s128s", index, Endpoint(group).pack(AF_INET6), Endpoint(source).pack(AF_INET6))
