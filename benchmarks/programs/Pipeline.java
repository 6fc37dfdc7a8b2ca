// flags: -Xms256m -Xmx256m

import java.util.concurrent.*;

/** Producers and a consumer on a bounded queue and a concurrent map. */
public class Pipeline {
    static long work() {
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(512);
        ConcurrentMap<Integer, Long> totals = new ConcurrentHashMap<>();
        ExecutorService pool = Executors.newFixedThreadPool(3);
        for (int producer = 0; producer < 3; producer++) {
            pool.submit(() -> {
                for (int i = 0; i < 40_000; i++) { totals.merge(i & 255, 1L, Long::sum); queue.put(i); }
                return null;
            });
        }
        pool.shutdown();
        try {
            long sum = 0;
            for (int i = 0; i < 120_000; i++) sum += queue.take();
            return sum + totals.hashCode();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) {
        Timing.run(args, Pipeline::work);
    }
}
