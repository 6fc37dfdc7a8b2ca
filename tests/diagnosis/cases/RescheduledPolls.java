// flags: -Xmx24m
// truth: heap leak RescheduledPolls.scheduler RescheduledPolls$Poll.<init>
import java.util.concurrent.*;

/** Each reconnection schedules a periodic task, and does not cancel the last one. */
public class RescheduledPolls {
    static final class Poll implements Runnable {
        final byte[] buffer = new byte[4_096];

        public void run() { buffer[0]++; }
    }

    final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();

    void reconnect() { scheduler.scheduleAtFixedRate(new Poll(), 1, 1, TimeUnit.HOURS); }

    public static void main(String[] args) {
        RescheduledPolls client = new RescheduledPolls();
        try {
            for (int outage = 0; outage < 100_000; outage++) client.reconnect();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
