// flags: -Xms256m -Xmx256m

import java.util.*;

/** Dynamic programming over strings and int arrays. */
public class EditDistance {
    static int distance(String a, String b) {
        int[][] table = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) table[i][j] = i + j;
                else table[i][j] = Math.min(Math.min(table[i - 1][j], table[i][j - 1]) + 1,
                        table[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1));
            }
        }
        return table[a.length()][b.length()];
    }

    static long work() {
        Random random = new Random(1);
        long sum = 0;
        for (int i = 0; i < 80; i++) {
            sum += distance(Long.toString(random.nextLong(), 4).repeat(6), Long.toString(random.nextLong(), 4).repeat(6));
        }
        return sum;
    }

    public static void main(String[] args) {
        Timing.run(args, EditDistance::work);
    }
}
