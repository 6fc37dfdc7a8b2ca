// flags: -Xmx24m
// truth: heap leak TaskBacklog.MAILER TaskBacklog.render
import java.util.*;
import java.util.concurrent.*;

/** A fixed pool has an unbounded queue, and its one worker is slow. */
public class TaskBacklog {
    static final ExecutorService MAILER = Executors.newFixedThreadPool(1, job -> {
        Thread thread = new Thread(job, "mailer");
        thread.setDaemon(true);
        return thread;
    });
    static final List<int[]> FONTS = new ArrayList<>();

    static byte[] render(int order) { return new byte[2_000]; }

    static void confirm(int order) {
        byte[] mail = render(order);
        MAILER.submit(() -> {
            Thread.sleep(50);
            return mail.length;
        });
    }

    public static void main(String[] args) {
        for (int i = 0; i < 130; i++) FONTS.add(new int[25_000]);
        for (int order = 0; order < 100_000; order++) confirm(order);
    }
}
