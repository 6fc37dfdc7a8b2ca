"""JDK 17's older `DatagramSocket`, which `-Djdk.net.usePlainDatagramSocketImpl` selects."""

import _socket
import struct
from _socket import IPPROTO_IP, IPPROTO_IPV6, MSG_DONTWAIT, MSG_PEEK, SOL_SOCKET
from dataclasses import dataclass
from select import POLLOUT

from jglass.areas.handles import Handle, narrow
from jglass.areas.layout import ELEMENTS_OFFSET
from jglass.areas.throwing import Throw
from jglass.loading.java import Java
from jglass.natives.descriptors import Descriptors
from jglass.natives.java_net._plain_sockets import BOUND_ADDRESS, OPTIONS, PlainSockets, fd_of, plain_errors
from jglass.natives.posix import Raising, c_call, io_errors
from jglass.natives.registry import native
from jglass.natives.sockets import (
    INET_ADDRESS,
    SOCKET_EXCEPTION,
    Endpoint,
    Sockets,
    call_for_address,
    endpoint_of,
    local_address,
)

OWNER, INTERFACE = "java/net/PlainDatagramSocketImpl", "java/net/NetworkInterface"
_PACKET = "Ljava/net/DatagramPacket;"
_PORT_UNREACHABLE = "java/net/PortUnreachableException", "ICMP Port Unreachable"
_MULTICAST_ADDRESS, _MULTICAST_LOOP, _MULTICAST_INTERFACE = 0x10, 0x12, 0x1F
_IP_MREQN = struct.Struct("4s4si")


def _data(packet: Handle) -> int:
    return packet["buf"].address + ELEMENTS_OFFSET + packet["offset"]


@dataclass(frozen=True)
class PlainDatagramNatives:
    descriptors: Descriptors
    plain: PlainSockets
    sockets: Sockets

    @native(OWNER, "datagramSocketCreate()V")
    def open(self, this: Handle) -> None:
        with plain_errors("Error creating socket"):
            this["fd"]["fd"] = fd = self.sockets.open(self.sockets.family(), stream=False)
            self.sockets.set_option(fd, SOL_SOCKET, _socket.SO_BROADCAST, 1)

    @native(OWNER, "datagramSocketClose()V")
    def close(self, this: Handle) -> None:
        self.plain.close(this)

    @native(OWNER, f"bind0(I{INET_ADDRESS})V")
    def bind(self, this: Handle, port: int, address: Handle) -> None:
        this["localPort"] = self.plain.bind(this, address, port)

    @native(OWNER, f"connect0({INET_ADDRESS}I)V")
    def connect(self, this: Handle, address: Handle, port: int) -> None:
        with plain_errors("Connect failed"):
            self.sockets.connect(fd_of(this), endpoint_of(address, port).pack(self.sockets.family()))

    @native(OWNER, "disconnect0(I)V")
    def disconnect(self, this: Handle) -> None:
        with plain_errors():
            self.sockets.disconnect(fd_of(this))
            local = Endpoint.unpack(local_address(fd_of(this)))
        if not local.port:  # Linux takes back a port that it chose.
            self.bind(this, this["localPort"], self.sockets.inet_address(local))

    @native(OWNER, f"send0({_PACKET})V")
    def send(self, this: Handle, packet: Handle) -> None:
        fd, target = fd_of(this), b""
        if not this["connected"]:
            target = endpoint_of(packet["address"], packet["port"]).pack(self.sockets.family())

        def attempt() -> None:
            try:
                c_call("sendto", fd, _data(packet), packet["length"], MSG_DONTWAIT, target or None, len(target))
            except ConnectionRefusedError:
                raise Throw(*_PORT_UNREACHABLE) from None

        with io_errors:
            self.descriptors.retry(fd, POLLOUT, attempt)

    @native(OWNER, f"receive0({_PACKET})V")
    def receive(self, this: Handle, packet: Handle, flags: int = 0) -> int:
        packet["length"], sender = self._receive(this, packet, flags)
        packet["address"], packet["port"] = self.sockets.inet_address(sender), sender.port
        return sender.port

    @native(OWNER, f"peekData({_PACKET})I")
    def peek(self, this: Handle, packet: Handle) -> int:
        return self.receive(this, packet, MSG_PEEK)

    @native(OWNER, f"peek({INET_ADDRESS})I")
    def peek_at_sender(self, this: Handle, address: Handle) -> int:
        sender = self._receive(this, None, MSG_PEEK)[1]
        if len(sender.ip) == 4:
            address["holder"]["address"] = int.from_bytes(sender.ip, signed=True)
        return sender.port

    def _receive(self, this: Handle, packet: Handle | None, flags: int) -> tuple[int, Endpoint]:
        with plain_errors("Receive failed"):
            while True:
                self.plain.wait_to_read(fd_of(this), this["timeout"], f"{'Peek' if flags else 'Receive'} timed out")
                buffer = (0, 0) if packet is None else (_data(packet), packet["bufLength"])
                try:
                    size, sockaddr = call_for_address("recvfrom", fd_of(this), *buffer, flags | MSG_DONTWAIT)
                except BlockingIOError:
                    continue
                except ConnectionRefusedError:
                    raise Throw(*_PORT_UNREACHABLE) from None
                return size, Endpoint.unpack(sockaddr)


@dataclass(frozen=True)
class PlainDatagramOptionNatives:
    """A socket of both families takes each multicast option once for each."""

    java: Java
    plain: PlainSockets
    sockets: Sockets

    def _set_both(self, this: Handle, ipv4: int, ipv6: int, value: int, ipv4_value: bytes | None = None) -> None:
        with plain_errors("Error setting socket option"):
            self.sockets.set_option(fd_of(this), IPPROTO_IP, ipv4, ipv4_value or value)
            if self.sockets.has_ipv6:
                self.sockets.set_option(fd_of(this), IPPROTO_IPV6, ipv6, value)

    def _get(self, this: Handle, level: int, name: int) -> int:
        with plain_errors("Error getting socket option"):
            return self.sockets.option(fd_of(this), level, name)

    @native(OWNER, "setTimeToLive(I)V", "setTTL(B)V")
    def set_hops(self, this: Handle, hops: int) -> None:
        self._set_both(this, _socket.IP_MULTICAST_TTL, _socket.IPV6_MULTICAST_HOPS, hops & 0xFF)

    @native(OWNER, "getTimeToLive()I")
    def hops(self, this: Handle) -> int:
        return self._get(this, IPPROTO_IP, _socket.IP_MULTICAST_TTL)

    @native(OWNER, "getTTL()B")
    def hops_as_byte(self, this: Handle) -> int:
        return narrow(self.hops(this), "B")

    @native(OWNER, f"join({INET_ADDRESS}L{INTERFACE};)V")
    def join(self, this: Handle, group: Handle, interface: Handle | None, join: bool = True) -> None:
        interface = self._interface(this) if interface is None else interface
        ip, index = endpoint_of(group).ip, 0 if interface is None else interface["index"]
        if len(ip) == 4:
            level, request = IPPROTO_IP, _IP_MREQN.pack(ip, bytes(4), index)
            name = _socket.IP_ADD_MEMBERSHIP if join else _socket.IP_DROP_MEMBERSHIP
        else:
            level, request = IPPROTO_IPV6, struct.pack("16si", ip, index)
            name = _socket.IPV6_JOIN_GROUP if join else _socket.IPV6_LEAVE_GROUP
        with Raising(SOCKET_EXCEPTION, "{} (setsockopt failed)"):
            self.sockets.set_option(fd_of(this), level, name, request)

    @native(OWNER, f"leave({INET_ADDRESS}L{INTERFACE};)V")
    def leave(self, this: Handle, group: Handle, interface: Handle | None) -> None:
        self.join(this, group, interface, join=False)

    @native(OWNER, "socketSetOption0(ILjava/lang/Object;)V")
    def set_option(self, this: Handle, option: int, value: Handle) -> None:
        if option == _MULTICAST_LOOP:  # Java's value says whether looping is off.
            self._set_both(this, _socket.IP_MULTICAST_LOOP, _socket.IPV6_MULTICAST_LOOP, int(not value["value"]))
        elif option in (_MULTICAST_ADDRESS, _MULTICAST_INTERFACE):
            self._choose_interface(this, value if option == _MULTICAST_INTERFACE else self._interface_of(value))
        else:
            with plain_errors("Error setting socket option"):
                self.sockets.set_option(fd_of(this), *OPTIONS[option], value["value"])

    @native(OWNER, "socketGetOption(I)Ljava/lang/Object;")
    def option(self, this: Handle, option: int) -> Handle | None:
        if option == BOUND_ADDRESS:
            return self.plain.bound_address(this)
        if option == _MULTICAST_LOOP:
            return self.java.box(not self._get(this, IPPROTO_IP, _socket.IP_MULTICAST_LOOP), "Z")
        if option == _MULTICAST_ADDRESS:
            return self._multicast_address(this)
        if option == _MULTICAST_INTERFACE:
            return self._interface(this)
        level, name = OPTIONS[option]
        is_number = level == IPPROTO_IP or name in (_socket.SO_SNDBUF, _socket.SO_RCVBUF)
        return self.java.box(self._get(this, level, name), "I" if is_number else "Z")

    def _choose_interface(self, this: Handle, interface: Handle | None) -> None:
        if interface is None:
            raise Throw(SOCKET_EXCEPTION, "bad argument for IP_MULTICAST_IF: address not bound to any interface")
        ips = (endpoint_of(address).ip for address in interface["addrs"].to_list())
        request = _IP_MREQN.pack(bytes(4), next((ip for ip in ips if len(ip) == 4), bytes(4)), interface["index"])
        self._set_both(this, _socket.IP_MULTICAST_IF, _socket.IPV6_MULTICAST_IF, interface["index"], request)

    def _multicast_address(self, this: Handle) -> Handle:
        ip = struct.pack("i", self._get(this, IPPROTO_IP, _socket.IP_MULTICAST_IF))
        return self.sockets.inet_address(Endpoint(ip))

    def _interface(self, this: Handle) -> Handle | None:
        return self._interface_of(self._multicast_address(this))

    def _interface_of(self, address: Handle) -> Handle | None:
        return self.java.call_static(INTERFACE, f"getByInetAddress0({INET_ADDRESS})L{INTERFACE};", address)
