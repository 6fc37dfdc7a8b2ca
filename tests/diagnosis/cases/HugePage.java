// flags: -Xmx64m
// truth: heap overflow HugePage.page HugePage.page
import java.util.*;

/** A server with a large, bounded cache gets one request for an absurd page size. */
public class HugePage {
    static final Map<Integer, byte[]> RECENT = new LinkedHashMap<>() {
        @Override protected boolean removeEldestEntry(Map.Entry<Integer, byte[]> eldest) { return size() > 3_000; }
    };

    static int page(int size) { return new ArrayList<String>(size).size(); }

    public static void main(String[] args) {
        for (int request = 0; request < 10_000; request++) {
            RECENT.put(request, new byte[10_000]);
            page(request == 9_000 ? 7_500_000 : 50);
        }
    }
}
