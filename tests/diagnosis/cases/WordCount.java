// flags: -Xmx64m
// truth: healthy
import java.util.*;

/** Collects for the whole run, and then uses what it collected. */
public class WordCount {
    public static void main(String[] args) {
        Map<String, int[]> counts = new HashMap<>();
        for (int i = 0; i < 60_000; i++) counts.computeIfAbsent("word" + i, word -> new int[30])[0]++;
        System.out.println(Collections.max(counts.keySet()));
    }
}
