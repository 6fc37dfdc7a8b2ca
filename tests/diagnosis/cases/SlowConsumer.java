// flags: -Xmx24m
// truth: heap leak SlowConsumer.OUTBOX SlowConsumer.compose
import java.util.*;
import java.util.concurrent.*;

/** An unbounded queue whose consumer is slower than its producer. */
public class SlowConsumer {
    record Mail(int id, byte[] body) {}

    static final BlockingQueue<Mail> OUTBOX = new LinkedBlockingQueue<>();

    static Mail compose(int id) { return new Mail(id, new byte[1_500]); }

    static void deliver() {
        try {
            while (true) {
                OUTBOX.take();
                Thread.sleep(5);
            }
        } catch (InterruptedException stopped) {
            return;
        }
    }

    public static void main(String[] args) {
        Thread sender = new Thread(SlowConsumer::deliver, "sender");
        sender.setDaemon(true);
        sender.start();
        for (int id = 0; id < 1_000_000; id++) OUTBOX.add(compose(id));
    }
}
