// flags: -Xmx24m
// truth: heap leak SampledMetrics$Sampler.history SampledMetrics$Sampler.run
import java.util.*;
import java.util.concurrent.*;

/** A scheduled task keeps every sample. Its executor swallows the error, while main goes on working. */
public class SampledMetrics {
    static final class Sampler implements Runnable {
        final Deque<double[]> history = new ArrayDeque<>();

        @Override public void run() { history.add(new double[20_000]); }
    }

    static final List<int[]> TABLES = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 100; i++) TABLES.add(new int[25_000]);
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        Future<?> sampling = timer.scheduleAtFixedRate(new Sampler(), 0, 1, TimeUnit.MILLISECONDS);
        for (int request = 0; !sampling.isDone(); request++) {
            Arrays.sort(TABLES.get(request % 100), 0, 100);
            Thread.sleep(1);
        }
        timer.shutdown();
    }
}
