// flags: -Xmx32m

import java.util.function.Supplier;

/** Handlers, finally blocks, and stack traces that are exact whether a frame is interpreted, compiled or inlined. */
public class Traces {
    static class Resource implements AutoCloseable {
        @Override public void close() { throw new IllegalStateException("close"); }
    }
    static class Eager { Eager(int n) { leaf(n); } }
    static class Broken { static int value = leaf(0); }
    static class Custom extends RuntimeException { Custom() { super("custom"); } }

    static int leaf(int n) { return 100 / n; }
    static int middle(int n) {
        return 1
            + leaf(n);
    }
    static synchronized int outer(int n) { return middle(n) + 1; }
    static int deep(int n) { if (n == 0) throw new Custom(); return deep(n - 1) + 1; }

    @SuppressWarnings("finally")
    static String unwind(int n) {
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < 2; i++) {
            try {
                try {
                    if (n % 4 == 1) throw new Error();
                    if (n % 4 == 2) continue;
                    path.append(leaf(n % 4));
                } catch (ArithmeticException | Custom e) {
                    path.append('c');
                    throw new IllegalArgumentException(e);
                } finally { path.append('f'); }
            } catch (RuntimeException e) { path.append('r');
            } finally { if (n % 4 == 1) return path + "!"; }
        }
        return path.toString();
    }

    static void show(Supplier<?> action) {
        try { System.out.println(action.get()); } catch (Throwable e) { e.printStackTrace(System.out); }
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 5000; n >= 0; n--) {
            try { sum += outer(n) + unwind(n).hashCode(); } catch (ArithmeticException e) { e.printStackTrace(System.out); }
        }
        System.out.println(sum + " " + Thread.holdsLock(Traces.class) + unwind(0) + unwind(1) + unwind(2) + unwind(3));
        show(() -> new Eager(0));
        show(() -> Broken.value);
        show(() -> deep(2));
        show(() -> Integer.parseInt("x"));
        show(() -> (String) (Object) 1);
        show(() -> { System.arraycopy(new int[1], 0, new int[1], 1, 1); return null; });
        show(() -> { try (Resource r = new Resource()) { return leaf(0); } catch (Exception e) { throw new Error("wrapped", e); } });
        try { deep(1500); } catch (Custom e) { System.out.println(e.getStackTrace().length + " " + e.fillInStackTrace().getStackTrace()[0]); }
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> System.out.println(thread.getName() + " died of " + e));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        throw new Custom();
    }
}
