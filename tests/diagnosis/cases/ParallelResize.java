// flags: -Xmx32m
// truth: heap overflow ParallelResize.resize ParallelResize.resize
import java.util.*;
import java.util.concurrent.*;

/** Each task needs little, but too many run at once. */
public class ParallelResize {
    static final CountDownLatch ALL_LOADED = new CountDownLatch(16);

    static int resize() throws InterruptedException {
        int[] pixels;
        try {
            pixels = new int[750_000];
        } finally {
            ALL_LOADED.countDown();
        }
        ALL_LOADED.await();
        return pixels[pixels.length - 1];
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(16);
        try {
            for (Future<Integer> each : pool.invokeAll(Collections.<Callable<Integer>>nCopies(16, ParallelResize::resize))) each.get();
        } finally {
            pool.shutdownNow();
        }
    }
}
