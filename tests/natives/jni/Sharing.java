// flags: -Xmx32m
import java.util.*;
import java.util.concurrent.*;

/** JNI beside other threads, through sharing.c. */
public class Sharing {
    static native int publish(int index, Runnable pause);
    static native void addToEach(int amount);
    static native int exclusively(Runnable inside);
    static native int receive();
    static native void send(int value);
    static native void spinUntilSent();
    static native int awaitInput(int how, int millis);
    static native String inThreads(int count, int[] shared);

    static final Set<String> heard = new ConcurrentSkipListSet<>();

    static double hear(String text, float half, long number) {
        Thread thread = Thread.currentThread();
        heard.add(text + " " + thread.getName().replaceAll("\\d", "") + " " + thread.isDaemon() + " " + thread.getThreadGroup().getName());
        System.gc();
        return half + number;
    }

    interface Pause { void run() throws Exception; }

    static Runnable unchecked(Pause pause) {
        return () -> {
            try {
                pause.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        };
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("sharing");
        ExecutorService pool = Executors.newFixedThreadPool(4);

        // Each thread's C frame is written to by another while it waits in Java.
        CyclicBarrier barrier = new CyclicBarrier(4, () -> { addToEach(100); System.gc(); });
        List<Future<Integer>> results = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            int index = i;
            results.add(pool.submit(() -> publish(index, unchecked(barrier::await))));
        }
        for (Future<Integer> result : results) System.out.println(result.get());

        // A thread sleeps in Java with C's mutex held, and the others block on it in C.
        results.clear();
        for (int i = 0; i < 4; i++) results.add(pool.submit(() -> exclusively(unchecked(() -> Thread.sleep(10)))));
        Set<Integer> turns = new TreeSet<>();
        for (Future<Integer> result : results) turns.add(result.get());
        System.out.println(turns);

        Future<Integer> received = pool.submit(Sharing::receive);
        Future<?> spinning = pool.submit(Sharing::spinUntilSent);
        Thread.sleep(50);
        send(42);
        spinning.get();
        System.out.println(received.get());

        // A wait with a time limit ends in time, and lets the thread run that will end it sooner.
        for (int how : new int[] {0, 1, 2}) {
            System.out.print(awaitInput(how, 60));
            Future<Integer> ready = pool.submit(() -> awaitInput(how, 30_000));
            Thread.sleep(50);
            send(how);
            System.out.println(" " + ready.get() + " " + receive());
        }

        int[] shared = new int[3];
        System.out.println(inThreads(3, shared) + Arrays.toString(shared) + heard);
        pool.shutdown();
    }
}
