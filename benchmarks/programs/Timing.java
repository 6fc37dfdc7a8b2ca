import java.util.function.LongSupplier;

/** Repeats a workload, and prints its best time in nanoseconds and its checksum. Arguments: SECONDS MIN_ITERATIONS. */
final class Timing {
    static void run(String[] args, LongSupplier workload) {
        long deadline = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
        int iterations = Integer.parseInt(args[1]);
        long best = Long.MAX_VALUE, checksum = 0;
        for (int i = 0; i < iterations || System.nanoTime() < deadline; i++) {
            long start = System.nanoTime();
            long result = workload.getAsLong();
            best = Math.min(best, System.nanoTime() - start);
            if (i > 0 && result != checksum) throw new AssertionError("iteration " + i + " gave " + result + ", not " + checksum);
            checksum = result;
        }
        System.out.println("result " + best + " " + checksum);
    }
}
