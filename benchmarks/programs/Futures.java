// flags: -Xms256m -Xmx256m

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.stream.*;

/** Fork and join, futures and atomic counters. */
public class Futures {
    static final class Sum extends RecursiveTask<Long> {
        final int from, to;
        Sum(int from, int to) { this.from = from; this.to = to; }

        protected Long compute() {
            if (to - from <= 64) return LongStream.range(from, to).map(n -> n * n % 7).sum();
            Sum left = new Sum(from, from + to >>> 1);
            left.fork();
            return new Sum(left.to, to).compute() + left.join();
        }
    }

    static final ForkJoinPool POOL = new ForkJoinPool(2);

    static long work() {
        AtomicLong done = new AtomicLong();
        List<CompletableFuture<Integer>> futures = new ArrayList<>();
        for (int i = 0; i < 30_000; i++) {
            int n = i;
            futures.add(CompletableFuture.supplyAsync(() -> n * 3, POOL).thenApply(x -> x + 1).whenComplete((x, e) -> done.incrementAndGet()));
        }
        return POOL.invoke(new Sum(0, 1_000_000)) + futures.stream().mapToLong(CompletableFuture::join).sum() + done.get();
    }

    public static void main(String[] args) {
        Timing.run(args, Futures::work);
    }
}
