// flags: -Xmx32m -Xss256k

import java.lang.reflect.InvocationTargetException;
import java.util.*;

/** A StackOverflowError can be caught at any depth, releases locks, runs finally blocks, and leaves the VM usable. */
public class StackRecovery {
    static final Object LOCK = new Object();
    static int entered, left;

    static int plain(int n) { return plain(n + 1) + 1; }
    static long fat(long a, double b, Object c, long d) { long e = a * d; return fat(d, b + e, new int[1], a) + e + c.hashCode(); }
    static synchronized void locked() { synchronized (LOCK) { locked(); } }
    static void counted() { entered++; try { counted(); } finally { left++; } }
    static int caughtAtTheTop() { try { return caughtAtTheTop(); } catch (StackOverflowError e) { return 42; } }
    static void notAnException() { try { notAnException(); } catch (Exception e) { System.out.println("wrong"); } }
    static int bounded(int n) { return n == 0 ? 0 : bounded(n - 1) + 1; }

    static void reflective() {
        try { StackRecovery.class.getDeclaredMethod("plain", int.class).invoke(null, 0); }
        catch (InvocationTargetException e) { throw (Error) e.getCause(); }
        catch (ReflectiveOperationException e) { throw new AssertionError(e); }
    }

    static void overflow(String label, Runnable body) {
        try { body.run(); } catch (StackOverflowError e) { System.out.println(label + " " + e + " " + bounded(300)); }
    }

    public static void main(String[] args) throws Exception {
        List<Object> cycle = new ArrayList<>();
        cycle.add(List.of(cycle));
        for (int round = 0; round < 3; round++) {
            overflow("plain", () -> plain(0));
            overflow("fat", () -> fat(1, 2, LOCK, 3));
            overflow("locked", StackRecovery::locked);
            overflow("counted", StackRecovery::counted);
            overflow("exception", StackRecovery::notAnException);
            overflow("library", cycle::hashCode);
            overflow("reflective", StackRecovery::reflective);
            System.out.println(Thread.holdsLock(LOCK) + " " + Thread.holdsLock(StackRecovery.class) + " " + (entered == left) + " " + caughtAtTheTop());
        }
        try { plain(0); } catch (StackOverflowError e) { System.out.println(e.getStackTrace().length + " " + e.getStackTrace()[5]); }
        Thread roomy = new Thread(null, () -> { synchronized (LOCK) { System.out.println(bounded(30_000)); } }, "roomy", 16 << 20);
        roomy.start();
        roomy.join();
        plain(0);
    }
}
