// flags: -Xmx32m
// truth: healthy
import java.util.*;

/** An LRU cache fills and then stays level. */
public class BoundedCache {
    static final Map<Integer, byte[]> CACHE = new LinkedHashMap<>(16, 0.75f, true) {
        @Override protected boolean removeEldestEntry(Map.Entry<Integer, byte[]> eldest) { return size() > 4_000; }
    };

    public static void main(String[] args) {
        for (int id = 0; id < 30_000; id++) CACHE.put(id, new byte[2_000]);
    }
}
