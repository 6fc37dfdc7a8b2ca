// flags: -Xms256m -Xmx256m

/** Strided stores and a scan over a primitive array. */
public class Sieve {
    static long work() {
        boolean[] composite = new boolean[5_000_000];
        long sum = 0;
        for (int i = 2; i < composite.length; i++) {
            if (composite[i]) continue;
            sum += i;
            for (int j = 2 * i; j < composite.length; j += i) composite[j] = true;
        }
        return sum;
    }

    public static void main(String[] args) {
        Timing.run(args, Sieve::work);
    }
}
