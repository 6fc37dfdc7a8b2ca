// flags: -Xmx32m -XX:MaxDirectMemorySize=16m
// truth: direct leak KeptSlices.HEADERS KeptSlices.receive
import java.nio.ByteBuffer;
import java.util.*;

/** A small slice keeps its whole buffer. */
public class KeptSlices {
    static final Map<Integer, ByteBuffer> HEADERS = new HashMap<>();

    static ByteBuffer receive() { return ByteBuffer.allocateDirect(128 << 10); }

    public static void main(String[] args) {
        for (int id = 0; id < 1_000; id++) HEADERS.put(id, receive().slice(0, 16));
    }
}
