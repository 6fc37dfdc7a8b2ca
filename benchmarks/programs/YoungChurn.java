// flags: -Xms256m -Xmx256m -Xmn48m -XX:SurvivorRatio=4

import java.util.*;

/** Young-heavy: a sliding window of sessions, which survive a collection or two. */
public class YoungChurn {
    record Session(long id, String name, List<int[]> events) {}

    static long work() {
        Session[] window = new Session[20_000];
        long sum = 0;
        for (int i = 0; i < 400_000; i++) {
            Session old = window[i % window.length];
            if (old != null) sum += old.id() + old.name().length() + old.events().size();
            window[i % window.length] = new Session(i, Integer.toString(i), List.of(new int[4], new int[i & 15]));
        }
        return sum;
    }

    public static void main(String[] args) {
        Timing.run(args, YoungChurn::work);
    }
}
