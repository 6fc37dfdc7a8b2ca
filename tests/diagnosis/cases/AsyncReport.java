// flags: -Xmx32m
// truth: heap overflow AsyncReport.collect AsyncReport.row
import java.util.*;
import java.util.concurrent.*;

/** One report is too large. The error comes back inside a CompletionException. */
public class AsyncReport {
    static final Map<Integer, byte[]> FONTS = new HashMap<>();

    static String row(int number) { return ("row " + number).repeat(30); }

    static int collect(int count) {
        List<String> rows = new LinkedList<>();
        for (int number = 0; number < count; number++) rows.add(row(number));
        return String.join("\n", rows).length();
    }

    public static void main(String[] args) {
        for (int i = 0; i < 100; i++) FONTS.put(i, new byte[100_000]);
        for (int count : new int[] {100, 500, 200, 400_000}) CompletableFuture.supplyAsync(() -> collect(count)).join();
    }
}
