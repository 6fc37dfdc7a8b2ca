// flags: -Xmx32m -Djdk.net.usePlainSocketImpl -Djdk.net.usePlainDatagramSocketImpl
import java.net.*;
import java.util.List;

/** The older implementations, which JDK 17 still has. */
public class PlainSockets extends Sockets {
    @SuppressWarnings("deprecation")
    public static void main(String[] args) throws Exception {
        streams();
        datagrams();
        try (var socket = new MulticastSocket(ANY_PORT); var peer = new DatagramSocket(ANY_PORT)) {
            socket.setTimeToLive(200); socket.setLoopbackMode(true); socket.setReceiveBufferSize(9000);
            show("no interface yet", () -> socket.getNetworkInterface().getName());
            socket.setInterface(LOOPBACK);
            show("options", () -> List.of(socket.getTimeToLive(), socket.getTTL(), socket.getLoopbackMode(), socket.getBroadcast(), socket.getReceiveBufferSize(), socket.getNetworkInterface(), socket.getLocalAddress()));
            socket.connect(peer.getLocalSocketAddress());
            socket.send(new DatagramPacket(new byte[3], 3));
            socket.disconnect();
            var packet = new DatagramPacket(new byte[9], 9);
            peer.receive(packet); peer.send(packet); socket.receive(packet);
            show("there and back", packet::getLength);
        }
    }
}
