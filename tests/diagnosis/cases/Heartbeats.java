// flags: -Xmx32m -Xss8m --process-memory 512m
// truth: threads leak Heartbeats$Link.pinger Heartbeats$Link.<init>
import java.util.concurrent.*;

/** Closing a link sets a flag that its thread never reads. A fixed pool is a bystander. */
public class Heartbeats {
    static final class Link {
        final Thread pinger = new Thread(this::ping, "ping");
        volatile boolean closed;

        Link() {
            pinger.setDaemon(true);
            pinger.start();
        }

        void ping() {
            try {
                while (true) Thread.sleep(1_000);
            } catch (InterruptedException stopped) {
                return;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        ThreadPoolExecutor workers = (ThreadPoolExecutor) Executors.newFixedThreadPool(20);
        workers.prestartAllCoreThreads();
        try {
            for (int attempt = 0; attempt < 300; attempt++) new Link().closed = true;
        } finally {
            workers.shutdown();
        }
    }
}
