// flags: -Xms256m -Xmx256m

import java.util.*;

/** Hash maps with boxed keys and record keys. */
public class HashMaps {
    record Cell(int x, int y) {}

    static long work() {
        Map<Integer, Integer> counts = new HashMap<>();
        Set<Cell> visited = new HashSet<>();
        for (int i = 0, n = 1; i < 200_000; i++) {
            n = n * 1103515245 + 12345;
            counts.merge(n >>> 17, 1, Integer::sum);
            Cell cell = new Cell(n >>> 27, n >>> 12 & 511);
            if (!visited.add(cell)) visited.remove(cell);
        }
        long sum = visited.size();
        for (Map.Entry<Integer, Integer> entry : counts.entrySet()) sum += (long) entry.getKey() * entry.getValue();
        return sum;
    }

    public static void main(String[] args) {
        Timing.run(args, HashMaps::work);
    }
}
