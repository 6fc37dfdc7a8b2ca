// flags: -Xmx32m
// truth: heap leak SubListViews.LEADERS SubListViews.rank
import java.util.*;

/** A view of the top three keeps the whole ranking. */
public class SubListViews {
    record Score(int player, long points) {}

    static final Map<Integer, List<Score>> LEADERS = new TreeMap<>();

    static List<Score> rank(int round) {
        List<Score> scores = new ArrayList<>();
        for (int player = 0; player < 20_000; player++) scores.add(new Score(player, (long) player * round));
        return scores;
    }

    static void finish(int round) { LEADERS.put(round, rank(round).subList(0, 3)); }

    public static void main(String[] args) {
        for (int round = 0; round < 1_000; round++) finish(round);
    }
}
