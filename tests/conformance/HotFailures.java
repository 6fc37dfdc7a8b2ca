// flags: -Xmx32m

import java.util.function.*;

/** Checks that keep failing in hot code, whose exceptions have their messages and traces all the same. */
public class HotFailures {
    static final int[] THREE = new int[3];

    static void repeat(IntConsumer body) {
        long digest = 0;
        String last = null;
        for (int i = 0; i < 3_000; i++) {
            try { body.accept(i); } catch (RuntimeException e) {
                if (i % 97 != 0) continue;
                last = e + " at " + e.getStackTrace()[0] + " " + e.getCause() + " " + e.getSuppressed().length;
                digest = digest * 31 + last.hashCode();
            }
        }
        System.out.println(last + " " + digest);
    }

    static int ignored(int i) { try { return THREE[i % 5] + 100 / (i % 3); } catch (RuntimeException e) { return 7; } }

    public static void main(String[] args) {
        Object[] things = {"text", 1, null}, strings = new String[1];
        Consumer<String> hidden = String::length;
        repeat(i -> THREE[i % 7 - 2]++);
        repeat(i -> THREE[0] /= i % 2);
        repeat(i -> things[2] = new long[i % 3 - 1].length == 5 ? "" : null);
        repeat(i -> THREE[1] += ((String) things[i % 2]).length());
        repeat(i -> strings[0] = things[i % 2]);
        repeat(i -> THREE[2] += things[i % 3].hashCode());
        repeat(i -> hidden.accept(i % 2 == 0 ? null : ""));
        int sum = 0;
        for (int i = 0; i < 5_000; i++) sum += ignored(i);
        System.out.println(sum);
    }
}
