// flags: -Xmx32m -XX:MaxDirectMemorySize=16m
// truth: direct leak SocketBuffers$Gateway.channels SocketBuffers$Channel.<init>
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;

/** Channels that time out stay in the map, each with its two buffers. */
public class SocketBuffers {
    static final class Channel {
        final ByteBuffer in = ByteBuffer.allocateDirect(16 << 10);
        final ByteBuffer out = ByteBuffer.allocateDirect(16 << 10);
    }

    static final class Gateway {
        final Map<Integer, Channel> channels = new ConcurrentHashMap<>();
        final List<ByteBuffer> spare = new ArrayList<>();

        void serve(int id) {
            channels.put(id, new Channel());
            if (id % 3 > 0) channels.remove(id);
        }
    }

    static final Gateway GATEWAY = new Gateway();

    public static void main(String[] args) {
        for (int i = 0; i < 200; i++) GATEWAY.spare.add(ByteBuffer.allocateDirect(64 << 10));
        for (int id = 0; id < 20_000; id++) GATEWAY.serve(id);
    }
}
