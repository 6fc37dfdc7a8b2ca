"""`java.net.NetworkInterface`. Like HotSpot, it knows only the interfaces that have an address."""

import _socket
import fcntl
import struct
from collections.abc import Callable, Iterator
from contextlib import closing
from ctypes import byref, c_size_t
from dataclasses import dataclass
from typing import Any, NamedTuple

from jglass.areas.handles import Handle
from jglass.areas.objects import text_of
from jglass.codegen.memory import libc, u8, u16
from jglass.loading.java import Java
from jglass.natives.posix import Raising, c_call, c_string, from_os, to_os
from jglass.natives.registry import native
from jglass.natives.sockets import (
    INET_ADDRESS,
    IPV6_ADDRESSES,
    SOCKET_EXCEPTION,
    Endpoint,
    Sockets,
    endpoint_of,
    option_errors,
)

OWNER = "java/net/NetworkInterface"
_UP, _BROADCAST, _LOOPBACK, _POINT_TO_POINT, _RUNNING, _MULTICAST = 1, 2, 8, 0x10, 0x40, 0x1000
_REQUESTS = {"SIOCGIFFLAGS": 0x8913, "SIOCGIFMTU": 0x8921, "SIOCGIFHWADDR": 0x8927}
_IFADDRS = struct.Struct("PPIPPP")


class Binding(NamedTuple):
    interface: str
    """`eth0:1` is a virtual interface of `eth0`."""
    endpoint: Endpoint
    prefix: int
    broadcast: bytes | None = None


def _ipv4_bindings() -> list[Binding]:
    first, found = c_size_t(), []
    c_call("getifaddrs", byref(first))
    entry = first.value
    while entry:
        entry, name, flags, address, mask, broadcast = _IFADDRS.unpack_from(u8, entry)
        if address and u16[address >> 1] == _socket.AF_INET:
            ip, mask, broadcast = (u8[at + 4 : at + 8].tobytes() if at else b"" for at in (address, mask, broadcast))
            # Where an interface has no broadcast address, the C library repeats its own.
            broadcast = (bytes(4) if broadcast == ip else broadcast) if flags & _BROADCAST else None
            found.append(Binding(from_os(c_string(name)), Endpoint(ip), int.from_bytes(mask).bit_count(), broadcast))
    libc.freeifaddrs(first)
    return found


def _ipv6_bindings() -> Iterator[Binding]:
    for line in IPV6_ADDRESSES.read_text().splitlines():
        ip, index, prefix, _, _, name = line.split()
        yield Binding(name, Endpoint(bytes.fromhex(ip), 0, int(index, 16)), int(prefix, 16))


def _ask(name: str, request: str, layout: str) -> Any:
    with Raising(SOCKET_EXCEPTION, f"{{}} (ioctl({request}) failed)"), closing(_socket.socket()) as socket:
        answer = fcntl.ioctl(socket.fileno(), _REQUESTS[request], struct.pack("16s24x", to_os(name)))
    return struct.unpack_from(layout, answer, 16)[0]


def _has_flags(name: str, flags: int) -> bool:
    return _ask(name, "SIOCGIFFLAGS", "H") & flags == flags


@dataclass(frozen=True)
class NetworkInterfaceNatives:
    java: Java
    sockets: Sockets

    @native(OWNER, "init()V")
    def set_up(self) -> None:
        pass

    def _bindings(self) -> list[Binding]:
        with option_errors:
            return [*_ipv4_bindings(), *(_ipv6_bindings() if self.sockets.has_ipv6 else ())]

    def _interfaces(self, wanted: Callable[[Binding], bool]) -> list[Handle]:
        """Interfaces, and their addresses, come in HotSpot's order: the last found is the first."""
        bindings = self._bindings()
        names = dict.fromkeys(binding.interface.partition(":")[0] for binding in bindings if wanted(binding))
        return [self._interface(name, bindings[::-1]) for name in reversed(names)]

    def _interface(self, name: str, bindings: list[Binding], parent: Handle | None = None) -> Handle:
        own = [binding for binding in bindings if name in (binding.interface, binding.interface.partition(":")[0])]
        interface = self.java.new(OWNER)
        described = [self._describe(binding, interface) for binding in own]
        children = dict.fromkeys(binding.interface for binding in own if binding.interface != name)
        interface["name"] = interface["displayName"] = self.java.value(name, "Ljava/lang/String;")
        interface["index"] = _index(name)
        interface["parent"], interface["virtual"] = parent, parent is not None
        interface["addrs"] = self.java.value([binding["address"] for binding in described], f"[{INET_ADDRESS}")
        interface["bindings"] = self.java.value(described, "[Ljava/net/InterfaceAddress;")
        interface["childs"] = self.java.value([self._interface(it, own, interface) for it in children], f"[L{OWNER};")
        return interface

    def _describe(self, binding: Binding, interface: Handle) -> Handle:
        described = self.java.new("java/net/InterfaceAddress")
        described["address"] = address = self.sockets.inet_address(binding.endpoint)
        described["maskLength"] = binding.prefix
        if binding.broadcast:
            described["broadcast"] = self.sockets.inet_address(Endpoint(binding.broadcast))
        if binding.endpoint.scope:
            address["holder6"]["scope_ifname"] = interface
        return described

    @native(OWNER, f"getAll()[L{OWNER};")
    def all(self) -> list[Handle] | None:
        return self._interfaces(lambda binding: True) or None

    @native(OWNER, f"getByName0(Ljava/lang/String;)L{OWNER};")
    def by_name(self, name: str) -> Handle | None:
        found = self._interfaces(lambda binding: name in (binding.interface, binding.interface.partition(":")[0]))
        candidates = (interface for parent in found for interface in (parent, *parent["childs"].to_list()))
        return next((interface for interface in candidates if text_of(interface["name"]) == name), None)

    @native(OWNER, f"getByIndex0(I)L{OWNER};")
    def by_index(self, index: int) -> Handle | None:
        return next(iter(self._interfaces(lambda binding: _index(binding.interface) == index)), None)

    @native(OWNER, f"getByInetAddress0({INET_ADDRESS})L{OWNER};")
    def by_address(self, address: Handle) -> Handle | None:
        ip = endpoint_of(address).ip
        return next(iter(self._interfaces(lambda binding: binding.endpoint.ip == ip)), None)

    @native(OWNER, f"boundInetAddress0({INET_ADDRESS})Z")
    def is_local(self, address: Handle) -> bool:
        return endpoint_of(address).ip in (binding.endpoint.ip for binding in self._bindings())

    @native(OWNER, "isUp0(Ljava/lang/String;I)Z")
    def is_up(self, name: str) -> bool:
        return _has_flags(name, _UP | _RUNNING)

    @native(OWNER, "isLoopback0(Ljava/lang/String;I)Z")
    def is_loopback(self, name: str) -> bool:
        return _has_flags(name, _LOOPBACK)

    @native(OWNER, "supportsMulticast0(Ljava/lang/String;I)Z")
    def supports_multicast(self, name: str) -> bool:
        return _has_flags(name, _MULTICAST)

    @native(OWNER, "isP2P0(Ljava/lang/String;I)Z")
    def is_point_to_point(self, name: str) -> bool:
        return _has_flags(name, _POINT_TO_POINT)

    @native(OWNER, "getMTU0(Ljava/lang/String;I)I")
    def mtu(self, name: str) -> int:
        return _ask(name, "SIOCGIFMTU", "i")

    @native(OWNER, "getMacAddr0([BLjava/lang/String;I)[B")
    def hardware_address(self, ip: Handle | None, name: str) -> bytes | None:
        address = _ask(name, "SIOCGIFHWADDR", "2x6s")
        return address if any(address) else None


def _index(name: str) -> int:
    try:
        return _socket.if_nametoindex(name)
    except OSError:
        return -1
