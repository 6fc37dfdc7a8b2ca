import java.util.List;
import java.util.function.IntUnaryOperator;

@Deprecated(since = "1")
public class Victim<T> implements Comparable<T> {
    interface Nested {}

    static final String NAME = "victim";
    static final long BIG = 1L << 40;
    static double ratio = 0.5;
    private final int[][] grid = new int[2][3];
    volatile Object last;

    @Override public int compareTo(T other) { return other == null ? 0 : 1; }

    public long numbers(int n) { return (long) (n * ratio) + BIG / n + (byte) n + grid[n - 1][n]++; }

    public synchronized Object objects(int n) {
        try {
            synchronized (NAME) { last = n > 1 ? new StringBuilder(NAME) : List.of(n); }
            return ((CharSequence) last).length() + (last instanceof Nested ? "a" : "b");
        } catch (ClassCastException | IllegalStateException e) {
            return e;
        } finally {
            last = null;
        }
    }

    public static int control(int n) {
        IntUnaryOperator twice = x -> 2 * x;
        switch (n) { case 1: case 2: n++; case 3: n += 5; break; default: n = 0; }
        switch (n) { case -100: return 1; case 8: return twice.applyAsInt(n); default: throw new Error(); }
    }
}
