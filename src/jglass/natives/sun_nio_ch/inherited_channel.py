"""`InheritedChannel`: a socket that the process was given as its standard input."""

import os
from _socket import AF_INET, AF_INET6, AF_UNIX, SO_TYPE, SOCK_DGRAM, SOCK_STREAM, SOL_SOCKET
from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.natives.descriptors import Descriptors
from jglass.natives.posix import io_errors, to_os
from jglass.natives.registry import native
from jglass.natives.sockets import INET_ADDRESS, Endpoint, Sockets, family_of, local_address, remote_address, unix_path

OWNER = "sun/nio/ch/InheritedChannel"
_UNKNOWN = -1


def _peer(fd: int, *families: int) -> bytes | None:
    try:
        sockaddr = remote_address(fd)
    except OSError:
        return None
    return sockaddr if family_of(sockaddr) in families else None


@dataclass(frozen=True)
class InheritedChannelNatives:
    descriptors: Descriptors
    sockets: Sockets

    @native(OWNER, "dup(I)I")
    def dup(self, fd: int) -> int:
        with io_errors:
            return os.dup(fd)

    @native(OWNER, "dup2(II)V")
    def dup2(self, source: int, target: int) -> None:
        with io_errors:
            self.descriptors.replace(target, source)

    @native(OWNER, "open0(Ljava/lang/String;I)I")
    def open(self, path: str, access: int) -> int:
        with io_errors:
            return self.descriptors.open(to_os(path), access)

    @native(OWNER, "soType0(I)I")
    def kind(self, fd: int) -> int:
        try:
            return {SOCK_STREAM: 1, SOCK_DGRAM: 2}.get(self.sockets.option(fd, SOL_SOCKET, SO_TYPE), _UNKNOWN)
        except OSError:
            return _UNKNOWN

    @native(OWNER, "addressFamily(I)I")
    def family(self, fd: int) -> int:
        try:
            return {AF_INET: 1, AF_INET6: 2, AF_UNIX: 3}.get(family_of(local_address(fd)), _UNKNOWN)
        except OSError:
            return _UNKNOWN

    @native(OWNER, "isConnected(I)Z")
    def is_connected(self, fd: int) -> bool:
        return _peer(fd, AF_INET, AF_INET6, AF_UNIX) is not None

    @native(OWNER, f"inetPeerAddress0(I){INET_ADDRESS}")
    def peer_address(self, fd: int) -> Handle | None:
        peer = _peer(fd, AF_INET, AF_INET6)
        return self.sockets.inet_address(Endpoint.unpack(peer)) if peer else None

    @native(OWNER, "peerPort0(I)I")
    def peer_port(self, fd: int) -> int:
        peer = _peer(fd, AF_INET, AF_INET6)
        return Endpoint.unpack(peer).port if peer else -1

    @native(OWNER, "unixPeerAddress0(I)[B")
    def peer_path(self, fd: int) -> bytes | None:
        peer = _peer(fd, AF_UNIX)
        return peer and unix_path(peer)
