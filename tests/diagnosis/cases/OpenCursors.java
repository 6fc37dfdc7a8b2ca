// flags: -Xmx24m
// truth: heap leak OpenCursors$Connection.open OpenCursors$Cursor.<init>
import java.util.*;

/** One path in twenty forgets to close its cursor. */
public class OpenCursors {
    static final class Connection {
        final Set<Cursor> open = Collections.newSetFromMap(new IdentityHashMap<>());
    }

    static final class Cursor implements AutoCloseable {
        final Connection connection;
        final byte[] rows;

        Cursor(Connection connection) {
            this.connection = connection;
            rows = new byte[8_192];
            connection.open.add(this);
        }

        @Override public void close() { connection.open.remove(this); }
    }

    static final Connection DATABASE = new Connection();
    static final Map<Integer, byte[]> PAGES = new HashMap<>();

    static int query(int id) {
        PAGES.put(id % 1_000, new byte[10_000]);
        Cursor cursor = new Cursor(DATABASE);
        if (id % 20 == 0) return 0;
        cursor.close();
        return 1;
    }

    public static void main(String[] args) {
        for (int id = 0; id < 1_000_000; id++) query(id);
    }
}
