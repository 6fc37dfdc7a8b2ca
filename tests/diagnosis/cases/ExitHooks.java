// flags: -Xmx24m
// truth: heap leak ExitHooks.open ExitHooks$Workspace.<init>
import java.util.*;

/** Each workspace registers a shutdown hook, so only the library holds it. */
public class ExitHooks {
    static final class Workspace {
        final byte[] scratch = new byte[200_000];

        void clean() { scratch[0] = 0; }
    }

    static final Map<Integer, long[]> INDEX = new HashMap<>();

    static void open() {
        Workspace workspace = new Workspace();
        Runtime.getRuntime().addShutdownHook(new Thread(workspace::clean));
    }

    public static void main(String[] args) {
        for (int i = 0; i < 1_000; i++) INDEX.put(i, new long[1_000]);
        for (int job = 0; job < 5_000; job++) open();
    }
}
