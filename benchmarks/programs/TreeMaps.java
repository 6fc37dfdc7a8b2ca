// flags: -Xms256m -Xmx256m

import java.util.*;

/** A red-black tree under inserts, searches and removals. */
public class TreeMaps {
    static long work() {
        TreeMap<Long, Integer> book = new TreeMap<>();
        Random random = new Random(2);
        long sum = 0;
        for (int i = 0; i < 80_000; i++) {
            book.put((long) random.nextInt(50_000), i);
            Map.Entry<Long, Integer> match = book.ceilingEntry((long) random.nextInt(50_000));
            if (match != null && i % 3 == 0) sum += book.remove(match.getKey());
        }
        return sum + book.headMap(25_000L).size();
    }

    public static void main(String[] args) {
        Timing.run(args, TreeMaps::work);
    }
}
