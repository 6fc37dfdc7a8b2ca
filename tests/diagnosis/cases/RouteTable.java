// flags: -Xmx32m
// truth: heap overflow RouteTable.shortest RouteTable.shortest
import java.util.*;

/** A large static map is loaded and fits. The one query after it needs more than is left. */
public class RouteTable {
    static final Map<Integer, int[]> ROADS = new HashMap<>();

    static int shortest(int stops) {
        List<long[]> rows = new ArrayList<>();
        for (int stop = 0; stop < stops; stop++) rows.add(new long[200 + ROADS.get(stop % 100).length % 2]);
        int best = 0;
        for (long[] row : rows) best += row[0];
        return best;
    }

    public static void main(String[] args) {
        for (int id = 0; id < 6_300; id++) ROADS.put(id, new int[1_000]);
        System.out.println(shortest(20_000));
    }
}
