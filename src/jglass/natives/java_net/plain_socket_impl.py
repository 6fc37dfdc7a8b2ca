"""JDK 17's older `Socket`, which `-Djdk.net.usePlainSocketImpl` selects."""

import _socket
from _socket import IPPROTO_TCP, SOL_SOCKET
from contextlib import suppress
from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.natives.descriptors import Descriptors, array_range, bytes_waiting
from jglass.natives.java_net._plain_sockets import BOUND_ADDRESS, OPTIONS, PlainSockets, fd_of, number_of, plain_errors
from jglass.natives.posix import c_call
from jglass.natives.registry import native
from jglass.natives.sockets import INET_ADDRESS, Endpoint, Sockets, endpoint_of, local_address

OWNER, INPUT, OUTPUT = "java/net/PlainSocketImpl", "java/net/SocketInputStream", "java/net/SocketOutputStream"
_SWITCHES = {
    (IPPROTO_TCP, _socket.TCP_NODELAY),
    *((SOL_SOCKET, getattr(_socket, f"SO_{name}")) for name in ("KEEPALIVE", "OOBINLINE", "REUSEADDR", "REUSEPORT")),
}


@dataclass(frozen=True)
class PlainSocketNatives:
    descriptors: Descriptors
    plain: PlainSockets
    sockets: Sockets

    @native(OWNER, "initProto()V")
    @native(INPUT, "init()V")
    @native(OUTPUT, "init()V")
    @native("java/net/PlainDatagramSocketImpl", "init()V")
    def set_up(self) -> None:
        pass

    @native("java/net/AbstractPlainSocketImpl", "isReusePortAvailable0()Z")
    @native("java/net/AbstractPlainDatagramSocketImpl", "isReusePortAvailable0()Z")
    def can_reuse_ports(self) -> bool:
        return True

    @native(OWNER, "socketCreate(ZZ)V")
    def open(self, this: Handle, stream: bool, server: bool) -> None:
        with plain_errors():
            this["fd"]["fd"] = self.sockets.open(self.sockets.family(), stream, reuse=server)

    @native(OWNER, f"socketBind({INET_ADDRESS}I)V")
    def bind(self, this: Handle, address: Handle, port: int) -> None:
        this["localport"], this["address"] = self.plain.bind(this, address, port), address

    @native(OWNER, "socketListen(I)V")
    def listen(self, this: Handle, backlog: int) -> None:
        with plain_errors("Listen failed"):
            c_call("listen", fd_of(this), backlog)

    @native(OWNER, f"socketConnect({INET_ADDRESS}II)V")
    def connect(self, this: Handle, address: Handle, port: int, milliseconds: int) -> None:
        fd, sockaddr = fd_of(this), endpoint_of(address, port).pack(self.sockets.family())
        with plain_errors("Connection refused", only=ConnectionRefusedError):
            if not self.sockets.connect(fd, sockaddr, self.descriptors.deadline(milliseconds or -1)):
                raise Throw("java/net/SocketTimeoutException", "connect timed out")
            this["address"], this["port"] = address, port
            this["localport"] = Endpoint.unpack(local_address(fd)).port

    @native(OWNER, "socketAccept(Ljava/net/SocketImpl;)V")
    def accept(self, this: Handle, accepted: Handle) -> None:
        with plain_errors("Accept failed"):
            self.plain.wait_to_read(fd_of(this), this["timeout"], "Accept timed out")
            accepted["fd"]["fd"], sockaddr = self.sockets.accept(fd_of(this))
        peer = Endpoint.unpack(sockaddr)
        accepted["address"] = self.sockets.inet_address(peer)
        accepted["port"], accepted["localport"] = peer.port, this["localport"]

    @native(OWNER, "socketAvailable()I")
    @native("java/net/PlainDatagramSocketImpl", "dataAvailable()I")
    def available(self, this: Handle) -> int:
        with plain_errors():
            return bytes_waiting(fd_of(this))

    @native(OWNER, "socketShutdown(I)V")
    def shut_down(self, this: Handle, how: int) -> None:
        with suppress(OSError):
            c_call("shutdown", fd_of(this), how)

    @native(OWNER, "socketClose0(Z)V")
    def close(self, this: Handle, deferred: bool) -> None:
        if deferred and this["fd"]["fd"] != -1:
            self.descriptors.hang_up(fd_of(this))
        else:
            self.plain.close(this)

    @native("java/net/SocketCleanable", "cleanupClose0(I)V")
    def close_number(self, fd: int) -> None:
        with suppress(OSError):
            self.descriptors.close(fd)

    @native(OWNER, "socketSetOption0(IZLjava/lang/Object;)V")
    def set_option(self, this: Handle, option: int, on: bool, value: Handle) -> None:
        if option in OPTIONS:  # The library keeps SO_TIMEOUT itself.
            lingers_not = OPTIONS[option] == (SOL_SOCKET, _socket.SO_LINGER) and not on
            with plain_errors("Error setting socket option"):
                self.sockets.set_option(fd_of(this), *OPTIONS[option], -1 if lingers_not else value["value"])

    @native(OWNER, "socketGetOption(ILjava/lang/Object;)I")
    def option(self, this: Handle, option: int, container: Handle | None) -> int:
        """-1 for off."""
        with plain_errors("Error getting socket option"):
            if option == BOUND_ADDRESS and container is not None:
                container["addr"] = self.plain.bound_address(this)
                return 0
            value = self.sockets.option(fd_of(this), *OPTIONS[option])
        return value or -(OPTIONS[option] in _SWITCHES)

    @native(OWNER, "socketSendUrgentData(I)V")
    def send_urgent(self, this: Handle, byte: int) -> None:
        with plain_errors("Write failed"):
            self.sockets.send_urgent(fd_of(this), byte)

    @native(INPUT, "socketRead0(Ljava/io/FileDescriptor;[BIII)I")
    def read(self, this: Handle, socket: Handle | None, array: Handle, at: int, size: int, milliseconds: int) -> int:
        with plain_errors("Read failed"):
            self.plain.wait_to_read(number_of(socket), milliseconds, "Read timed out")
            try:
                return self.descriptors.read(number_of(socket), array_range(array, at, size))
            except (ConnectionResetError, BrokenPipeError):
                raise Throw("sun/net/ConnectionResetException", "Connection reset") from None

    @native(OUTPUT, "socketWrite0(Ljava/io/FileDescriptor;[BII)V")
    def write(self, this: Handle, socket: Handle | None, array: Handle, at: int, size: int) -> None:
        with plain_errors("Write failed"):
            while size:
                written = self.descriptors.write(number_of(socket), array_range(array, at, size))
                at, size = at + written, size - written
