"""`jdk.net.LinuxSocketOptions`, behind `ExtendedSocketOptions`."""

import _socket
import errno
import struct
from _socket import IPPROTO_IP, IPPROTO_IPV6, IPPROTO_TCP, SOL_SOCKET
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from jglass.areas.throwing import Throw
from jglass.natives.descriptors import Descriptors
from jglass.natives.posix import os_error
from jglass.natives.registry import native
from jglass.natives.sockets import SOCKET_EXCEPTION

OWNER = "jdk/net/LinuxSocketOptions"
_OPTIONS = {
    "TCP_KEEPCNT": (IPPROTO_TCP, _socket.TCP_KEEPCNT),
    "TCP_KEEPIDLE": (IPPROTO_TCP, _socket.TCP_KEEPIDLE),
    "TCP_KEEPINTVL": (IPPROTO_TCP, _socket.TCP_KEEPINTVL),
    "TCP_QUICKACK": (IPPROTO_TCP, _socket.TCP_QUICKACK),
    "SO_INCOMING_NAPI_ID": (SOL_SOCKET, 56),
    "IP_MTU_DISCOVER": (IPPROTO_IP, 10),
    "IPV6_MTU_DISCOVER": (IPPROTO_IPV6, 23),
}
_NEVER_DISCOVER_MTU, _ALWAYS_DISCOVER_MTU = 0, 2


@contextmanager
def _errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.ENOPROTOOPT:
            raise Throw("UnsupportedOperationException", "unsupported socket option") from None
        raise Throw(SOCKET_EXCEPTION, error.strerror) from None


@dataclass(frozen=True)
class ExtendedOptionNatives:
    descriptors: Descriptors

    def _get(self, fd: int, name: str) -> int:
        with _errors():
            return self.descriptors.socket(fd).getsockopt(*_OPTIONS[name])

    def _set(self, fd: int, name: str, value: int) -> None:
        with _errors():
            self.descriptors.socket(fd).setsockopt(*_OPTIONS[name], value)

    @native(OWNER, "keepAliveOptionsSupported0()Z", "quickAckSupported0()Z", "incomingNapiIdSupported0()Z")
    def true_of_linux(self) -> bool:
        return True

    @native(OWNER, "getTcpKeepAliveProbes0(I)I", "getTcpkeepAliveProbes0(I)I")
    def probes(self, fd: int) -> int:
        return self._get(fd, "TCP_KEEPCNT")

    @native(OWNER, "setTcpKeepAliveProbes0(II)V", "setTcpkeepAliveProbes0(II)V")
    def set_probes(self, fd: int, count: int) -> None:
        self._set(fd, "TCP_KEEPCNT", count)

    @native(OWNER, "getTcpKeepAliveTime0(I)I")
    def idle_time(self, fd: int) -> int:
        return self._get(fd, "TCP_KEEPIDLE")

    @native(OWNER, "setTcpKeepAliveTime0(II)V")
    def set_idle_time(self, fd: int, seconds: int) -> None:
        self._set(fd, "TCP_KEEPIDLE", seconds)

    @native(OWNER, "getTcpKeepAliveIntvl0(I)I")
    def interval(self, fd: int) -> int:
        return self._get(fd, "TCP_KEEPINTVL")

    @native(OWNER, "setTcpKeepAliveIntvl0(II)V")
    def set_interval(self, fd: int, seconds: int) -> None:
        self._set(fd, "TCP_KEEPINTVL", seconds)

    @native(OWNER, "getQuickAck0(I)Z")
    def quick_ack(self, fd: int) -> bool:
        return bool(self._get(fd, "TCP_QUICKACK"))

    @native(OWNER, "setQuickAck0(IZ)V")
    def set_quick_ack(self, fd: int, on: bool) -> None:
        self._set(fd, "TCP_QUICKACK", on)

    @native(OWNER, "getIncomingNapiId0(I)I")
    def receive_queue(self, fd: int) -> int:
        return self._get(fd, "SO_INCOMING_NAPI_ID")

    @native(OWNER, "getIpDontFragment0(IZ)Z")
    def never_fragments(self, fd: int, ipv6: bool) -> bool:
        return self._get(fd, "IPV6_MTU_DISCOVER" if ipv6 else "IP_MTU_DISCOVER") == _ALWAYS_DISCOVER_MTU

    @native(OWNER, "setIpDontFragment0(IZZ)V")
    def set_never_fragments(self, fd: int, on: bool, ipv6: bool) -> None:
        for name in ("IP_MTU_DISCOVER", "IPV6_MTU_DISCOVER")[: 1 + ipv6]:
            self._set(fd, name, _ALWAYS_DISCOVER_MTU if on else _NEVER_DISCOVER_MTU)

    @native(OWNER, "getSoPeerCred0(I)J")
    def peer_credentials(self, fd: int) -> int:
        with _errors():
            credentials = self.descriptors.socket(fd).getsockopt(SOL_SOCKET, _socket.SO_PEERCRED, 12)
            _, uid, gid = struct.unpack("iiI", credentials)
            if uid == -1:
                raise os_error(errno.ENOTCONN)
        return uid << 32 | gid
