// flags: -Xms256m -Xmx256m

import java.util.*;
import java.util.regex.*;

/** Regular expressions and formatting over log lines. */
public class Regex {
    static final Pattern LINE = Pattern.compile("(\\d{1,3}(?:\\.\\d{1,3}){3}) \"(GET|POST) (/[\\w/]*)(?:\\?(\\S+))?\" (\\d+)");
    static final Pattern NUMBER = Pattern.compile("\\b[0-9]+\\b");

    static long work() {
        long sum = 0;
        for (int i = 0; i < 6_000; i++) {
            String line = String.format(Locale.ROOT, "at 10.0.%d.%d \"%s /shop/item/%d?page=%x\" %d",
                    i % 256, i % 7, i % 3 == 0 ? "POST" : "GET", i, i, 200 + i % 5);
            Matcher matcher = LINE.matcher(line);
            if (matcher.find()) sum += matcher.group(3).length() + Integer.parseInt(matcher.group(5));
            sum += NUMBER.matcher(line).replaceAll("#").hashCode();
        }
        return sum;
    }

    public static void main(String[] args) {
        Timing.run(args, Regex::work);
    }
}
