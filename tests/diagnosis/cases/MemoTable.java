// flags: -Xmx24m
// truth: heap overflow MemoTable.MEMO MemoTable.paths
import java.util.*;

/** One memoised computation needs a table that is too large. */
public class MemoTable {
    static final Map<List<Integer>, Long> MEMO = new HashMap<>();

    static long paths(int x, int y) {
        if (x == 0 || y == 0) return 1;
        List<Integer> key = List.of(x, y);
        Long known = MEMO.get(key);
        if (known != null) return known;
        long count = paths(x - 1, y) + paths(x, y - 1);
        MEMO.put(key, count);
        return count;
    }

    public static void main(String[] args) { System.out.println(paths(900, 900)); }
}
