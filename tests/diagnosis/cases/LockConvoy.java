// flags: -Xmx32m -Xss8m --process-memory 512m
// truth: threads leak LockConvoy.POOL LockConvoy.accept
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** A lock is not released after an error, and a cached pool starts a thread for each request that waits for it. */
public class LockConvoy {
    static final Lock STOCK = new ReentrantLock();
    static final ExecutorService POOL = Executors.newCachedThreadPool(job -> {
        Thread thread = new Thread(job);
        thread.setDaemon(true);
        return thread;
    });

    static void reserve(int id) {
        STOCK.lock();
        if (id != 20) STOCK.unlock();
        else Thread.currentThread().setName("owner");
    }

    static void accept(int id) throws InterruptedException {
        if (id == 20) reserve(id);
        else POOL.execute(() -> reserve(id));
        Thread.sleep(1);
    }

    public static void main(String[] args) throws Exception {
        for (int id = 0; id < 300; id++) accept(id);
    }
}
