// flags: -Xmx24m
// truth: heap leak SwallowedJob$Collector.samples SwallowedJob$Collector.sample
import java.util.*;
import java.util.concurrent.*;

/** The error goes into a future that nobody reads, and the exit status is 0. */
public class SwallowedJob {
    static final class Collector {
        final List<double[]> samples = new ArrayList<>();
        volatile boolean running = true;

        void sample() { samples.add(new double[500]); }

        void loop() {
            while (running) sample();
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        Future<?> job = pool.submit(() -> new Collector().loop());
        while (!job.isDone()) Thread.sleep(10);
        pool.shutdown();
    }
}
