"""`DatagramChannelImpl`, and `NativeSocketAddress`, by which it reads and writes a `sockaddr` itself."""

import ctypes
from _socket import AF_INET, AF_INET6, MSG_DONTWAIT
from dataclasses import dataclass
from select import POLLIN, POLLOUT

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.natives.descriptors import Descriptors
from jglass.natives.posix import c_call
from jglass.natives.registry import native
from jglass.natives.sockets import Sockets, socket_errors
from jglass.natives.sun_nio_ch._status import FD, status_of

OWNER, ADDRESS = "sun/nio/ch/DatagramChannelImpl", "sun/nio/ch/NativeSocketAddress"
_PORT_UNREACHABLE = "java/net/PortUnreachableException"
_LARGEST_PACKET = 65536
_SOCKADDR_IN, _SOCKADDR_IN6 = 16, 28


@dataclass(frozen=True)
class DatagramNatives:
    descriptors: Descriptors
    sockets: Sockets

    @native(OWNER, f"disconnect0({FD}Z)V")
    def disconnect(self, socket: Handle) -> None:
        with socket_errors:
            self.sockets.disconnect(socket["fd"])

    @native(OWNER, f"receive0({FD}JIJZ)I")
    def receive(self, socket: Handle, address: int, size: int, sender: int, connected: bool) -> int:
        fd, room = socket["fd"], ctypes.byref(ctypes.c_uint(_SOCKADDR_IN6))

        def attempt() -> int:
            while True:
                try:
                    return c_call("recvfrom", fd, address, min(size, _LARGEST_PACKET), MSG_DONTWAIT, sender, room)
                except ConnectionRefusedError:
                    if connected:
                        raise Throw(_PORT_UNREACHABLE) from None

        return status_of(lambda: self.descriptors.retry(fd, POLLIN, attempt), socket_errors)

    @native(OWNER, f"send0({FD}JIJI)I")
    def send(self, socket: Handle, address: int, size: int, target: int, target_size: int) -> int:
        fd = socket["fd"]

        def attempt() -> int:
            try:
                return c_call("sendto", fd, address, min(size, _LARGEST_PACKET), MSG_DONTWAIT, target, target_size)
            except ConnectionRefusedError:
                raise Throw(_PORT_UNREACHABLE) from None

        return status_of(lambda: self.descriptors.retry(fd, POLLOUT, attempt), socket_errors)


@dataclass(frozen=True)
class SocketAddressLayout:
    @native(ADDRESS, "AFINET()I")
    def ipv4_family(self) -> int:
        return AF_INET

    @native(ADDRESS, "AFINET6()I")
    def ipv6_family(self) -> int:
        return AF_INET6

    @native(ADDRESS, "sizeofSockAddr4()I")
    def ipv4_size(self) -> int:
        return _SOCKADDR_IN

    @native(ADDRESS, "sizeofSockAddr6()I")
    def ipv6_size(self) -> int:
        return _SOCKADDR_IN6

    @native(ADDRESS, "offsetFamily()I")
    def start(self) -> int:
        return 0

    @native(ADDRESS, "sizeofFamily()I", "offsetSin4Port()I", "offsetSin6Port()I")
    def after_family(self) -> int:
        return 2

    @native(ADDRESS, "offsetSin4Addr()I", "offsetSin6FlowInfo()I")
    def after_port(self) -> int:
        return 4

    @native(ADDRESS, "offsetSin6Addr()I")
    def after_flow(self) -> int:
        return 8

    @native(ADDRESS, "offsetSin6ScopeId()I")
    def after_ipv6_address(self) -> int:
        return 24
