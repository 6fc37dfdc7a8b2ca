import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Short-lived requests, sessions that last a few collections, and an audit log that only grows. */
public class Sessions {
    static final ArrayDeque<byte[]> SESSIONS = new ArrayDeque<>();
    static final List<byte[]> AUDIT = new ArrayList<>();
    static final ByteBuffer BUFFER = ByteBuffer.allocateDirect(4 << 20);
    static byte[] request;

    public static void main(String[] args) throws InterruptedException {
        int seconds = args.length > 0 ? Integer.parseInt(args[0]) : 30;
        for (int round = 1; round <= 100 * seconds; round++) {
            for (int i = 0; i < 100; i++) request = new byte[2000];
            SESSIONS.add(new byte[1500]);
            if (SESSIONS.size() > 120) SESSIONS.remove();
            AUDIT.add(new byte[500]);
            if (round % 50 == 0) System.out.println("served " + 100 * round + " requests");
            Thread.sleep(10);
        }
    }
}
