// flags: -Xmx32m
// truth: heap leak MetricTags$Registry.timers MetricTags$Timer.<init>
import java.util.*;
import java.util.concurrent.*;

/** A metric is tagged with the request's id. Four workers share the registry. */
public class MetricTags {
    static final class Timer {
        final long[] buckets = new long[276];
    }

    static final class Registry {
        final Map<String, Timer> timers = new ConcurrentHashMap<>();

        Timer timer(String tag) { return timers.computeIfAbsent(tag, key -> new Timer()); }
    }

    static void work(Registry registry, int worker) {
        for (int request = 0; request < 100_000; request++) {
            byte[] page = new byte[5_000];
            registry.timer("/orders/" + worker + "/" + request).buckets[page.length % 7]++;
        }
    }

    public static void main(String[] args) throws Exception {
        Registry registry = new Registry();
        List<Thread> workers = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            int worker = i;
            workers.add(new Thread(() -> work(registry, worker), "worker-" + i));
        }
        workers.forEach(Thread::start);
        for (Thread worker : workers) worker.join();
    }
}
