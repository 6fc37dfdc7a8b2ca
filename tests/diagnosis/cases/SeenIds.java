// flags: -Xmx24m
// truth: heap leak SeenIds.consume SeenIds.consume
import java.util.*;
import java.util.concurrent.*;

/** A consumer remembers every id in order to drop duplicates. Its loop ends only at a poison pill. */
public class SeenIds {
    static final BlockingQueue<Long> INBOX = new ArrayBlockingQueue<>(1_000);

    static void consume() throws InterruptedException {
        Set<String> seen = new HashSet<>();
        for (long id = INBOX.take(); id >= 0; id = INBOX.take()) seen.add("message-".repeat(30) + id);
    }

    public static void main(String[] args) throws Exception {
        Thread producer = new Thread(() -> {
            try {
                for (long id = 0; ; id++) INBOX.put(id);
            } catch (InterruptedException stopped) {
                return;
            }
        });
        producer.setDaemon(true);
        producer.start();
        consume();
    }
}
