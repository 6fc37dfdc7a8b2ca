// flags: -Xmx24m
// truth: heap leak LoggedAndExited.serve LoggedAndExited.serve
import java.util.*;

/** The program catches the error, but only to exit. */
public class LoggedAndExited {
    static void serve() {
        Map<Long, String> replies = new TreeMap<>();
        for (long id = 0; !Thread.currentThread().isInterrupted(); id++) replies.put(id, "reply ".repeat(60));
    }

    public static void main(String[] args) {
        try {
            serve();
        } catch (Throwable error) {
            System.err.println("fatal: " + error);
            System.exit(2);
        }
    }
}
