// flags: -Xmx32m -Xss512k -XX:MaxJavaStackTraceDepth=100
import java.lang.invoke.*;
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;
import java.util.stream.*;

/** Where one part of a VM meets another: compiled loops and threads, errors and locks, finalizers and classes. */
public class Corners {
    interface Case { Object run() throws Throwable; }

    static void show(String name, Case body) {
        try { System.out.println(name + ": " + body.run()); } catch (Throwable t) { System.out.println(name + " threw " + t.getClass().getName()); }
    }

    static Thread start(Runnable body) {
        Thread thread = new Thread(body);
        thread.start();
        return thread;
    }

    static volatile int turn;
    static volatile boolean stop;
    static int unwound;
    static Object revived;

    static synchronized void locking(Object lock) { synchronized (lock) { locking(lock); } }
    static void unwinding() { try { unwinding(); } finally { unwound++; } }
    static int depth(int n) { try { return depth(n + 1); } catch (StackOverflowError e) { return n; } }
    static void reflecting() throws Exception { Corners.class.getDeclaredMethod("reflecting").invoke(null); }

    static class Deep { static final int VALUE = down(0); static int down(int n) { return down(n + 1) + 1; } }
    static class Greedy { static final long[] ALL = new long[1 << 28]; }
    static class Phoenix { static int deaths; @Override protected void finalize() { deaths++; revived = this; } }
    static class Slow {
        static final CountDownLatch BEGUN = new CountDownLatch(1);
        static class Inner { static int value; static { BEGUN.countDown(); LockSupport.parkNanos(30_000_000); value = 7; } }
    }
    static class Shape { int sides() { return 0; } }
    static class Late extends Shape { @Override int sides() { return 3; } }
    static Shape shape = new Shape();

    static void threads() {
        show("spinning in turn", () -> {
            Thread other = start(() -> { for (int i = 0; i < 20; i++) { while (turn % 2 == 0) { } turn++; } });
            for (int i = 0; i < 20; i++) { turn++; while (turn % 2 == 1) Thread.onSpinWait(); }
            other.join();
            return turn;
        });
        show("stopping a hot loop", () -> {
            AtomicBoolean flag = new AtomicBoolean();
            Thread first = start(() -> { while (!stop) { } }), second = start(() -> { while (!flag.getOpaque()) { } });
            Thread third = start(() -> { while (!Thread.currentThread().isInterrupted()) { } });
            Thread.sleep(300);
            stop = true;
            flag.set(true);
            third.interrupt();
            for (Thread thread : List.of(first, second, third)) thread.join();
            return "stopped";
        });
        show("waiting for an initialiser", () -> {
            Thread other = start(() -> turn = Slow.Inner.value);
            Slow.BEGUN.await();
            int seen = Slow.Inner.value;
            other.join();
            return seen + turn;
        });
        show("a class that arrives in a hot loop", () -> {
            AtomicInteger laps = new AtomicInteger();
            start(() -> { while (laps.get() < 300_000) Thread.yield(); shape = new Late(); laps.set(-1 << 30); });
            int sides = 0;
            while (sides == 0) { laps.incrementAndGet(); sides = shape.sides(); }
            return sides;
        });
        show("a call site that changes", () -> {
            MutableCallSite site = new MutableCallSite(MethodHandles.constant(int.class, 1));
            MethodHandle invoker = site.dynamicInvoker();
            long sum = 0;
            for (int i = 0; i < 200_000; i++) {
                if (i == 150_000) site.setTarget(MethodHandles.constant(int.class, 2));
                sum += (int) invoker.invokeExact();
            }
            return sum;
        });
        show("counting together", () -> {
            int[] plain = new int[1];
            LongAdder adder = new LongAdder();
            StampedLock lock = new StampedLock();
            IntStream.range(0, 100_000).parallel().forEach(i -> { long stamp = lock.writeLock(); plain[0]++; lock.unlockWrite(stamp); adder.add(i); });
            return plain[0] + " " + adder;
        });
    }

    static void errors() {
        Object lock = new Object();
        show("overflow under locks", () -> { locking(lock); return "returned"; });
        show("locks left", () -> Thread.holdsLock(lock) || Thread.holdsLock(Corners.class));
        show("overflow through finally", () -> { try { unwinding(); } catch (StackOverflowError e) { return unwound > 1000; } return null; });
        show("overflow caught at the bottom", () -> IntStream.range(0, 30).allMatch(i -> depth(0) > 1000));
        show("overflow in an initialiser", () -> Deep.VALUE);
        show("that class again", () -> Deep.VALUE);
        show("overflow through reflection", () -> { try { reflecting(); } catch (Throwable t) { while (t.getCause() != null) t = t.getCause(); return t.getClass(); } return null; });
        show("overflow in hashCode", () -> { List<Object> list = new ArrayList<>(); list.add(list); return list.hashCode(); });
        show("overflow in a pattern", () -> "ab".repeat(100_000).matches("(a|b)*"));
        show("overflow in composed functions", () -> { IntUnaryOperator f = x -> x; for (int i = 0; i < 100_000; i++) f = f.andThen(x -> x + 1); return f.applyAsInt(0); });
        show("a thread with a large stack", () -> { int[] reached = new int[1]; Thread t = new Thread(null, () -> reached[0] = depth(0), "big", 32 << 20); t.start(); t.join(); return reached[0] > 200_000; });
        show("no heap for an initialiser", () -> Greedy.ALL.length);
        show("that class again", () -> Greedy.ALL.length);
        show("no heap for rows", () -> new byte[100][1 << 20].length);
        show("no heap for a clone", () -> { long[] big = new long[2_000_000]; return big.clone().length + big.clone().clone().length + big.length; });
        show("no heap for a string", () -> { String s = "x"; while (true) s += s; });
        show("no heap in three threads", () -> {
            AtomicInteger caught = new AtomicInteger();
            Runnable fill = () -> { try { Object[] chain = null; while (true) chain = new Object[] {chain, new byte[500]}; } catch (OutOfMemoryError e) { caught.incrementAndGet(); } };
            Thread[] threads = {new Thread(fill), new Thread(fill), new Thread(fill)};
            for (Thread thread : threads) { thread.start(); thread.join(); }
            return caught.get();
        });
    }

    static void references() {
        show("revived once", () -> {
            WeakReference<Object> weak = new WeakReference<>(new Phoenix());
            for (int i = 0; i < 100 && revived == null; i++) { System.gc(); Thread.sleep(10); }
            revived = null;
            System.gc();
            System.runFinalization();
            return Phoenix.deaths + " " + weak.get() + " " + revived;
        });
        show("hashes and locks through collections", () -> {
            Object moved = new Object();
            synchronized (moved) {
                int hash = moved.hashCode();
                Thread waiter = start(() -> { synchronized (moved) { moved.notify(); } });
                System.gc();
                moved.wait();
                waiter.join();
                return hash == System.identityHashCode(moved);
            }
        });
        show("a long chain", () -> {
            LinkedList<Integer> chain = IntStream.range(0, 100_000).boxed().collect(Collectors.toCollection(LinkedList::new));
            System.gc();
            return chain.stream().mapToLong(i -> i).sum();
        });
        show("soft references give way", () -> {
            List<SoftReference<byte[]>> cache = new ArrayList<>();
            for (int i = 0; i < 200; i++) cache.add(new SoftReference<>(new byte[1 << 20]));
            return cache.get(0).get() == null;
        });
    }

    public static void main(String[] args) {
        threads();
        errors();
        references();
    }
}
