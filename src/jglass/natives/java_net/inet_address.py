"""`InetAddress` and its resolvers. A look-up may take seconds, so it runs on an OS thread of its own."""

import _socket
from _socket import AF_INET, AF_INET6, AF_UNSPEC
from dataclasses import dataclass
from typing import Any

from jglass.areas.handles import Handle
from jglass.areas.objects import text_of
from jglass.areas.throwing import Throw
from jglass.loading.java import Java
from jglass.natives.descriptors import Descriptors
from jglass.natives.posix import c_call, to_os
from jglass.natives.registry import native
from jglass.natives.sockets import INET_ADDRESS, Endpoint, Sockets, can_open, option_errors
from jglass.threads.scheduler import Scheduler

OWNER, IPV4, IPV6 = "java/net/InetAddress", "java/net/Inet4AddressImpl", "java/net/Inet6AddressImpl"
_UNKNOWN_HOST = "java/net/UnknownHostException"
_IPV4, _IPV6, _IPV4_FIRST, _IPV6_FIRST = 1, 2, 4, 8
"""The characteristics of a `LookupPolicy`."""
_ECHO_PORT = 7


@dataclass(frozen=True)
class InetAddressNatives:
    descriptors: Descriptors
    java: Java
    scheduler: Scheduler
    sockets: Sockets

    @native(OWNER, "init()V")
    @native("java/net/Inet4Address", "init()V")
    @native("java/net/Inet6Address", "init()V")
    @native("java/net/DatagramPacket", "init()V")
    def set_up(self) -> None:
        pass

    @native(OWNER, "isIPv4Available()Z")
    def has_ipv4(self) -> bool:
        return can_open(AF_INET)

    @native(OWNER, "isIPv6Supported()Z")
    @native("java/net/InetAddressImplFactory", "isIPv6Supported()Z")
    def has_ipv6(self) -> bool:
        return self.sockets.has_ipv6

    @native(IPV4, "getLocalHostName()Ljava/lang/String;")
    @native(IPV6, "getLocalHostName()Ljava/lang/String;")
    def host_name(self) -> str:
        return _socket.gethostname()

    @native(IPV4, f"lookupAllHostAddr(Ljava/lang/String;)[{INET_ADDRESS}")
    def look_up_ipv4(self, this: Handle, host: str) -> list[Handle]:
        return self.look_up(this, host, _IPV4)

    @native(IPV6, f"lookupAllHostAddr(Ljava/lang/String;)[{INET_ADDRESS}")
    def look_up_as_preferred(self, this: Handle, host: str) -> list[Handle]:
        signature = "getProperty(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;"
        preference = text_of(self.java.call_static("java/lang/System", signature, "java.net.preferIPv6Addresses", ""))
        order = {"true": _IPV6_FIRST, "system": 0}.get(preference.lower(), _IPV4_FIRST)
        return self.look_up(this, host, _IPV4 | _IPV6 | order)

    @native(IPV6, f"lookupAllHostAddr(Ljava/lang/String;I)[{INET_ADDRESS}")
    def look_up(self, this: Handle, host: str, policy: int) -> list[Handle]:
        family = {_IPV4: AF_INET, _IPV6: AF_INET6}.get(policy & (_IPV4 | _IPV6), AF_UNSPEC)
        try:
            answers = self.scheduler.run_blocking(
                lambda: _socket.getaddrinfo(to_os(host), None, family, _socket.SOCK_STREAM), always_ends=True
            )
        except OSError as error:
            raise Throw(_UNKNOWN_HOST, f"{host}: {error.strerror}") from None
        found = [*dict.fromkeys(_endpoint(answer[0], *answer[4]) for answer in answers)]
        if policy & (_IPV4_FIRST | _IPV6_FIRST):
            found.sort(key=lambda endpoint: len(endpoint.ip), reverse=bool(policy & _IPV6_FIRST))
        return [self.sockets.inet_address(endpoint, host) for endpoint in found]

    @native(IPV4, "getHostByAddr([B)Ljava/lang/String;")
    @native(IPV6, "getHostByAddr([B)Ljava/lang/String;")
    def name_of(self, this: Handle, ip: bytes) -> str:
        text = _socket.inet_ntop(_family(ip), ip)
        try:
            return self.scheduler.run_blocking(
                lambda: _socket.getnameinfo((text, 0), _socket.NI_NAMEREQD), always_ends=True
            )[0]
        except OSError:
            raise Throw(_UNKNOWN_HOST) from None

    @native(IPV4, "isReachable0([BI[BI)Z")
    def is_reachable_ipv4(self, this: Handle, ip: bytes, milliseconds: int, source: bytes | None, hops: int) -> bool:
        return self.is_reachable(this, ip, 0, milliseconds, source, hops, 0)

    @native(IPV6, "isReachable0([BII[BII)Z")
    def is_reachable(
        self, this: Handle, ip: bytes, scope: int, milliseconds: int, source: bytes | None, hops: int, source_scope: int
    ) -> bool:
        """Knocks at the echo port, as HotSpot does when it may not send ICMP. A refusal is an answer too."""
        family = _family(ip)
        with option_errors:
            fd = self.sockets.open(family, stream=True)
            try:
                if hops > 0:
                    self.sockets.set_option(fd, *_HOP_LIMITS[family], hops)
                if source is not None:
                    local = Endpoint(source, 0, max(source_scope, 0)).pack(family)
                    c_call("bind", fd, local, len(local))
                return self._answers(fd, Endpoint(ip, _ECHO_PORT, max(scope, 0)).pack(family), milliseconds)
            finally:
                self.descriptors.close(fd)

    def _answers(self, fd: int, sockaddr: bytes, milliseconds: int) -> bool:
        try:
            return self.sockets.connect(fd, sockaddr, self.descriptors.deadline(milliseconds))
        except OSError as error:
            return isinstance(error, ConnectionRefusedError)


_HOP_LIMITS = {
    AF_INET: (_socket.IPPROTO_IP, _socket.IP_TTL),
    AF_INET6: (_socket.IPPROTO_IPV6, _socket.IPV6_UNICAST_HOPS),
}


def _family(ip: bytes) -> int:
    return AF_INET if len(ip) == 4 else AF_INET6


def _endpoint(family: int, text: Any, port: Any, flow: Any = 0, scope: Any = 0) -> Endpoint:
    return Endpoint(_socket.inet_pton(family, text.partition("%")[0]), 0, scope)
