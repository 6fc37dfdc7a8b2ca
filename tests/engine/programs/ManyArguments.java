// flags: -Xmx32m

/** A method with a tight loop ends in a call that takes every register. */
public class ManyArguments {
    static long sum;

    static void add(int depth, int b, int c, int d, int e, int f, int g, int h, int i, int j) {
        if (depth > 0) try { add(depth - 1, c, d, e, f, g, h, i, j, b); } finally { sum++; }
        sum += b + 2 * c + 3 * d + 4 * e + 5 * f + 6 * g + 7 * h + 8 * i + 9 * j;
    }

    interface Sink { void take(int a, int b, int c, int d, int e, int f, int g, int h, int i); }

    static final Sink[] SINKS = {
        (a, b, c, d, e, f, g, h, i) -> add(0, a, b, c, d, e, f, g, h, i),
        (a, b, c, d, e, f, g, h, i) -> add(1, i, h, g, f, e, d, c, b, a),
        (a, b, c, d, e, f, g, h, i) -> sum ^= a + i,
    };

    static void pass(int[] values, int n) {
        int total = 0;
        for (int value : values) total += value;
        SINKS[n % 3].take(total, n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7);
    }

    public static void main(String[] args) {
        int[] values = new int[30];
        for (int n = 0; n < 3_000; n++) { values[n % 30] = n; pass(values, n); }
        System.out.println("result ".concat(Long.toString(sum)));
    }
}
