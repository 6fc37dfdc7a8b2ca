// flags: -Xmx24m
// truth: healthy
import java.util.*;

/** Fills the heap with a cache of its own, catches the error, drops the cache and carries on. */
public class ShedLoad {
    static final List<byte[]> PREFETCHED = new ArrayList<>();

    public static void main(String[] args) {
        for (int page = 0; page < 1_000; page++) {
            try {
                PREFETCHED.add(new byte[100_000]);
            } catch (OutOfMemoryError full) {
                PREFETCHED.clear();
            }
        }
    }
}
