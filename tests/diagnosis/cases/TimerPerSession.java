// flags: -Xmx32m -Xss8m --process-memory 512m
// truth: threads leak TimerPerSession.SESSIONS TimerPerSession$Session.<init>
import java.util.*;

/** Each session has a timer, and sessions are never removed. */
public class TimerPerSession {
    static final class Session {
        final Timer heartbeat = new Timer("heartbeat", true);
    }

    static final Map<Integer, Session> SESSIONS = new HashMap<>();

    public static void main(String[] args) throws Exception {
        for (int user = 0; user < 200; user++) {
            SESSIONS.put(user, new Session());
            Thread.sleep(1);
        }
    }
}
