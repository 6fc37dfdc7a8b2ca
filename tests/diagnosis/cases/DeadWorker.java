// flags: -Xmx24m
// truth: heap leak DeadWorker$Replicator.unacknowledged DeadWorker$Replicator.send
import java.util.*;

/** A worker thread dies of its leak. Main only notices, and ends well. */
public class DeadWorker {
    static final class Replicator extends Thread {
        final Map<Long, byte[]> unacknowledged = new TreeMap<>();

        void send(long sequence) { unacknowledged.put(sequence, new byte[3_000]); }

        void acknowledge(int sequence) { unacknowledged.remove((long) sequence - 1_000_000); }

        @Override public void run() {
            for (int sequence = 0; sequence < 100_000; sequence++) {
                send(sequence);
                acknowledge(sequence);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Thread replicator = new Replicator();
        replicator.start();
        while (replicator.isAlive()) Thread.sleep(5);
    }
}
