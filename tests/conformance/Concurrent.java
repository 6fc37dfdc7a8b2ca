// flags: -Xmx32m

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

/** java.util.concurrent, and fairness to threads that never block. */
public class Concurrent {
    static volatile boolean stop;
    static int guarded;

    static class Fibonacci extends RecursiveTask<Integer> {
        final int n;
        Fibonacci(int n) { this.n = n; }
        protected Integer compute() { if (n < 2) return n; var left = new Fibonacci(n - 1).fork(); return new Fibonacci(n - 2).compute() + left.join(); }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        var counts = new ConcurrentHashMap<Integer, LongAdder>();
        var lock = new ReentrantLock(true);
        var rounds = new AtomicInteger();
        var barrier = new CyclicBarrier(4, rounds::incrementAndGet);
        ThreadLocal<int[]> mine = ThreadLocal.withInitial(() -> new int[1]);
        Callable<Integer> worker = () -> {
            for (int i = 0; i < 1000; i++) {
                counts.computeIfAbsent(i % 5, k -> new LongAdder()).add(i);
                lock.lock();
                try { guarded++; } finally { lock.unlock(); }
                if (++mine.get()[0] % 250 == 0) barrier.await();
            }
            return mine.get()[0];
        };
        for (Future<Integer> result : pool.invokeAll(Collections.nCopies(4, worker))) System.out.print(result.get() + " ");
        System.out.println(new TreeMap<>(counts) + " " + guarded + " " + rounds);

        for (BlockingQueue<Integer> queue : List.<BlockingQueue<Integer>>of(new ArrayBlockingQueue<>(2), new SynchronousQueue<>(), new LinkedTransferQueue<>())) {
            pool.submit(() -> { for (int i = 0; i < 100; i++) queue.put(i); return null; });
            int hash = 0;
            for (int i = 0; i < 100; i++) hash = hash * 31 + queue.take();
            System.out.println(hash + " " + queue.poll(2, TimeUnit.MILLISECONDS));
        }

        CountDownLatch spinning = new CountDownLatch(1);
        Future<String> spinner = pool.submit(() -> { spinning.countDown(); while (!stop) { } return "stopped"; });
        spinning.await();
        try { spinner.get(5, TimeUnit.MILLISECONDS); } catch (TimeoutException e) { stop = true; }
        System.out.println(spinner.get());
        System.out.println(CompletableFuture.supplyAsync(() -> 6, pool).thenCombine(CompletableFuture.supplyAsync(() -> 0), (a, b) -> a / b).exceptionally(e -> e.getCause().getMessage().length()).get());
        System.out.println(new ForkJoinPool(3).invoke(new Fibonacci(15)) + " " + IntStream.range(0, 3000).parallel().boxed().collect(Collectors.toList()).hashCode());

        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        Semaphore permits = new Semaphore(0);
        long start = System.nanoTime();
        timer.schedule(() -> permits.release(), 20, TimeUnit.MILLISECONDS);
        permits.acquire();
        System.out.println("waited " + (System.nanoTime() - start >= 20_000_000));
        timer.shutdown();
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        pool.submit(() -> { permits.acquire(); return null; });
        pool.shutdownNow();
        System.out.println(pool.awaitTermination(60, TimeUnit.SECONDS));
    }
}
