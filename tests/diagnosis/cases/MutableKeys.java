// flags: -Xmx24m
// truth: heap leak MutableKeys$Server.sessions MutableKeys$Server.handle
import java.util.*;

/** A key changes after it is put, so removing it misses. */
public class MutableKeys {
    static final class Key {
        int id, hits;

        @Override public int hashCode() { return id * 31 + hits; }
        @Override public boolean equals(Object other) { return other == this; }
    }

    static final class Server {
        final Map<Key, char[]> sessions = new HashMap<>();

        void handle(int id) {
            Key key = new Key();
            key.id = id;
            sessions.put(key, new char[400]);
            byte[] scratch = new byte[4_000];
            key.hits += scratch.length;
            sessions.remove(key);
        }

        void run() {
            for (int id = 0; id < 500_000; id++) handle(id);
        }
    }

    public static void main(String[] args) { new Server().run(); }
}
