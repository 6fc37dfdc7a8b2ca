// flags: -Xmx24m
// truth: healthy
import java.lang.ref.SoftReference;
import java.util.*;

/** A cache that the collector may empty. */
public class SoftCache {
    static final Map<Integer, SoftReference<byte[]>> CACHE = new HashMap<>();

    public static void main(String[] args) {
        for (int id = 0; id < 1_000; id++) CACHE.put(id, new SoftReference<>(new byte[100_000]));
    }
}
