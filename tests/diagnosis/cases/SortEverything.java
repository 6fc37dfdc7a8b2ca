// flags: -Xmx24m
// truth: heap overflow SortEverything.main SortEverything.line
import java.util.*;

/** Reads all its input in order to sort it. */
public class SortEverything {
    static String line(int n) { return Integer.toHexString(n * 40_503).repeat(20); }

    public static void main(String[] args) {
        List<String> lines = new ArrayList<>();
        for (int n = 0; n < 400_000; n++) lines.add(line(n));
        Collections.sort(lines);
        System.out.println(lines.get(0));
    }
}
