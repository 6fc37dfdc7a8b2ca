// flags: -Xmx16m
// truth: heap leak InternedNames.NAMES InternedNames.canonical
import java.util.*;

/** Interns and keeps names that never repeat. */
public class InternedNames {
    static final Set<String> NAMES = new HashSet<>();

    static String canonical(long id) {
        String name = ("metric.latency.by.request." + "x".repeat(200) + id).intern();
        NAMES.add(name);
        return name;
    }

    public static void main(String[] args) {
        long length = 0;
        for (long id = 0; id < 1_000_000; id++) length += canonical(id).length();
        System.out.println(length);
    }
}
