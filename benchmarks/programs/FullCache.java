// flags: -Xms64m -Xmx64m -Xmn8m

import java.util.*;

/** Full-heavy: a cache that nearly fills the old generation, and keeps replacing its entries. */
public class FullCache {
    static final int ENTRIES = 300_000;
    static final Map<Integer, long[]> CACHE = new HashMap<>();

    static long work() {
        long sum = 0;
        for (int i = 0; i < ENTRIES; i++) {
            long[] value = new long[4 + i % 12];
            value[0] = i;
            CACHE.put((int) (i * 7919L % ENTRIES), value);
            sum += value.length;
        }
        return sum + CACHE.size();
    }

    public static void main(String[] args) {
        Timing.run(args, FullCache::work);
    }
}
