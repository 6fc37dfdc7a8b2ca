// flags: -Xmx32m -XX:MaxDirectMemorySize=12m
// truth: direct leak DirectPool$Pool.lent DirectPool$Pool.borrow
import java.nio.ByteBuffer;
import java.util.*;

/** One request in ten does not give its buffer back. */
public class DirectPool {
    static final class Pool {
        final Deque<ByteBuffer> free = new ArrayDeque<>();
        final Set<ByteBuffer> lent = Collections.newSetFromMap(new IdentityHashMap<>());

        ByteBuffer borrow() {
            ByteBuffer buffer = free.isEmpty() ? ByteBuffer.allocateDirect(32 << 10) : free.pop();
            lent.add(buffer);
            return buffer;
        }

        void giveBack(ByteBuffer buffer) {
            lent.remove(buffer);
            free.push(buffer);
        }
    }

    static final List<ByteBuffer> TEXTURES = new ArrayList<>();

    static void serve(Pool pool, int requests) {
        for (int id = 0; id < requests; id++) {
            ByteBuffer buffer = pool.borrow();
            if (id % 10 != 0) pool.giveBack(buffer);
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 28; i++) TEXTURES.add(ByteBuffer.allocateDirect(256 << 10));
        serve(new Pool(), 100_000);
    }
}
