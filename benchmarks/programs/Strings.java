// flags: -Xms256m -Xmx256m

import java.util.*;

/** Building, splitting, searching and comparing strings. */
public class Strings {
    static long work() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 120_000; i++) text.append("Word").append(i * 31 % 4001).append(i % 12 == 11 ? '\n' : ' ');
        Map<String, Integer> counts = new HashMap<>();
        long sum = 0;
        for (String line : text.toString().split("\n")) {
            sum += line.indexOf("d40") + line.replace("Word", "w").length();
            for (String word : line.split(" ")) {
                counts.merge(word.toLowerCase(Locale.ROOT), 1, Integer::sum);
                sum += ("<" + word + ":" + sum % 10 + ">").hashCode() + Integer.parseInt(word.substring(4));
            }
        }
        return sum + String.join(",", new TreeSet<>(counts.keySet())).hashCode();
    }

    public static void main(String[] args) {
        Timing.run(args, Strings::work);
    }
}
