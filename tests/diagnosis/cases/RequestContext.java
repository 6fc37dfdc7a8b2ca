// flags: -Xmx24m
// truth: heap leak RequestContext.CURRENT RequestContext$Context.note
import java.util.*;

/** What grows is a field of a thread-local's value. */
public class RequestContext {
    static final class Context {
        final List<char[]> notes = new ArrayList<>();

        void note() { notes.add(new char[500]); }
    }

    static final ThreadLocal<Context> CURRENT = ThreadLocal.withInitial(Context::new);

    public static void main(String[] args) {
        for (int request = 0; request < 200_000; request++) CURRENT.get().note();
    }
}
