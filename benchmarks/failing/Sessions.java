// flags:
import java.util.*;

/** Fills any heap with a service's sessions: about 100 bytes an object, in a map. */
public class Sessions {
    record Session(long id, String user, long[] clicks) {}

    static final Map<Long, Session> BY_ID = new HashMap<>();

    static void open(long id) { BY_ID.put(id, new Session(id, "user-" + id, new long[54])); }

    public static void main(String[] args) {
        for (long id = 0; ; id++) open(id);
    }
}
