// flags: -Xmx32m
import static java.net.StandardSocketOptions.*;

import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import jdk.net.ExtendedSocketOptions;

/** Only to sockets of its own, on the loopback interface. */
public class Sockets extends Attempts {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);

    public static void main(String[] args) throws Exception {
        streams();
        datagrams();
        channels();
        asynchronous();
        show("localhost", () -> InetAddress.getAllByName("localhost"));
        var loopback = NetworkInterface.getByInetAddress(LOOPBACK);
        show("loopback", () -> List.of(loopback.isUp(), loopback.isLoopback(), loopback.isPointToPoint(), loopback.getMTU(), loopback.equals(NetworkInterface.getByIndex(loopback.getIndex()))) + " " + loopback.getHardwareAddress());
        NetworkInterface.networkInterfaces().forEach(it -> show(it.toString(), () -> it.getInterfaceAddresses() + " " + it.supportsMulticast() + Arrays.toString(it.getHardwareAddress())));
        show("no interface", () -> NetworkInterface.getByName("no-such"));
    }

    static void streams() throws Exception {
        var server = new ServerSocket(0, 5, LOOPBACK);
        show("in use", () -> new ServerSocket(server.getLocalPort(), 5, LOOPBACK));
        try (var deaf = new Socket()) { deaf.bind(ANY_PORT); show("refused", () -> new Socket(LOOPBACK, deaf.getLocalPort())); }
        var client = new Socket(LOOPBACK, server.getLocalPort());
        var served = server.accept();
        show("ends", () -> List.of(served.getInetAddress(), served.getPort() == client.getLocalPort(), client.getLocalAddress()));
        client.setTcpNoDelay(true); client.setSendBufferSize(40_000); client.setKeepAlive(true); client.setTrafficClass(0x10);
        client.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 77);
        show("options", () -> List.of(client.getTcpNoDelay(), client.getSendBufferSize(), client.getKeepAlive(), client.getSoLinger(), client.getTrafficClass(), client.getOption(ExtendedSocketOptions.TCP_KEEPIDLE)));
        attempt("bad option", () -> client.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, -1));
        byte[] large = new byte[3_000_000];
        large[large.length - 1] = 9;
        showReleased("large", () -> Arrays.equals(large, served.getInputStream().readNBytes(large.length)), thread -> client.getOutputStream().write(large));
        served.setSoTimeout(20);
        show("timeout", served.getInputStream()::read);
        served.setSoTimeout(0); served.setOOBInline(true); client.sendUrgentData(5); client.shutdownOutput();
        show("urgent", () -> List.of(served.getInputStream().read(), served.getInputStream().available(), served.getInputStream().read()));
        showReleased("reset", client.getInputStream()::read, thread -> { served.setSoLinger(true, 0); served.close(); });
        var idle = new Socket(LOOPBACK, server.getLocalPort());
        var peer = server.accept();
        showReleased("closed in a read", idle.getInputStream()::read, thread -> idle.close());
        showReleased("closed in accept", server::accept, thread -> server.close());
        peer.close();
    }

    static void datagrams() throws Exception {
        try (var first = new DatagramSocket(ANY_PORT); var second = new DatagramSocket(ANY_PORT)) {
            var packet = new DatagramPacket(new byte[4], 4);
            showReleased("datagram", () -> { second.receive(packet); return new String(packet.getData()) + packet.getSocketAddress().equals(first.getLocalSocketAddress()); },
                thread -> first.send(new DatagramPacket("cut short".getBytes(), 9, second.getLocalSocketAddress())));
            attempt("too large", () -> first.send(new DatagramPacket(new byte[70_000], 70_000, second.getLocalSocketAddress())));
            second.setSoTimeout(20);
            attempt("timeout", () -> second.receive(packet));
            showReleased("closed in receive", () -> { first.receive(packet); return 0; }, thread -> first.close());
        }
    }

    static void channels() throws Exception {
        try (var first = DatagramChannel.open(StandardProtocolFamily.INET).bind(ANY_PORT); var second = DatagramChannel.open().bind(ANY_PORT)) {
            first.connect(second.getLocalAddress()); second.connect(first.getLocalAddress());
            show("connected datagrams", () -> List.of(first.write(new ByteBuffer[] {ByteBuffer.allocate(2), ByteBuffer.allocate(3)}), second.read(ByteBuffer.allocate(9)), first.disconnect().isConnected()));
            var loopback = NetworkInterface.getByInetAddress(LOOPBACK);
            first.setOption(IP_MULTICAST_IF, loopback).setOption(IP_MULTICAST_TTL, 0);
            show("multicast", () -> List.of(first.getOption(IP_MULTICAST_IF), first.getOption(IP_MULTICAST_TTL), second.getOption(IP_MULTICAST_TTL), first.getOption(IP_MULTICAST_LOOP)));
        }
        for (SocketAddress address : List.of(ANY_PORT, UnixDomainSocketAddress.of(FOLDER.resolve("s")))) {
            ProtocolFamily family = address == ANY_PORT ? StandardProtocolFamily.INET : StandardProtocolFamily.UNIX;
            try (var server = ServerSocketChannel.open(family).bind(address); var client = SocketChannel.open(family); var selector = Selector.open()) {
                server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
                show("idle", () -> selector.selectNow() + " " + selector.select(10) + " " + server.accept());
                showReleased("woken", selector::select, thread -> selector.wakeup());
                showReleased("interrupted", selector::select, Thread::interrupt);
                client.configureBlocking(false);
                showReleased("acceptable", selector::select, thread -> client.connect(server.getLocalAddress()));
                var served = server.accept();
                show("connected", () -> List.of(client.finishConnect(), client.read(ByteBuffer.allocate(1)), client.write(ByteBuffer.allocate(5)), served.read(new ByteBuffer[] {ByteBuffer.allocate(2), ByteBuffer.allocate(9)})));
                if (address != ANY_PORT) show("unix", () -> List.of(client.getRemoteAddress(), served.getRemoteAddress(), served.getOption(ExtendedSocketOptions.SO_PEERCRED)));
                showReleased("interrupted in a read", () -> served.read(ByteBuffer.allocate(1)), Thread::interrupt);
            }
        }
        show("long path", () -> SocketChannel.open(UnixDomainSocketAddress.of(FOLDER.resolve("s".repeat(200)))));
        show("no such path", () -> SocketChannel.open(UnixDomainSocketAddress.of(FOLDER.resolve("none"))));
        Pipe pipe = Pipe.open();
        showReleased("full pipe", () -> pipe.sink().write(ByteBuffer.allocate(200_000)), thread -> Channels.newInputStream(pipe.source()).readNBytes(200_000));
        showReleased("closed pipe", () -> pipe.source().read(ByteBuffer.allocate(1)), thread -> pipe.source().close());
        show("broken pipe", () -> pipe.sink().write(ByteBuffer.allocate(1)));
        show("inherited", System::inheritedChannel);
    }

    static void asynchronous() throws Exception {
        try (var server = AsynchronousServerSocketChannel.open().bind(ANY_PORT); var client = AsynchronousSocketChannel.open()) {
            var accepted = server.accept();
            client.connect(server.getLocalAddress()).get();
            showReleased("asynchronous", () -> accepted.get().read(ByteBuffer.allocate(9)).get(), thread -> client.write(ByteBuffer.allocate(4)).get());
        }
    }
}
