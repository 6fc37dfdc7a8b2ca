// flags: -Xmx32m -Duser.language=en -Duser.country=US

import java.math.*;
import java.nio.charset.*;
import java.text.*;
import java.time.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;

/** Strings in both codings, formatting, regular expressions, charsets, streams, big numbers and time zones. */
public class Text {
    static long exercise(String s, String other) {
        return s.indexOf('x') + 3L * s.indexOf("lo") + 5L * s.lastIndexOf(other.charAt(0)) + 7L * s.compareTo(other) + s.hashCode()
                + (s.equals(other) ? 1 : 0) + s.concat(other).toUpperCase().hashCode() + new StringBuilder(s).reverse().insert(0, other).indexOf(s)
                + Arrays.hashCode(s.getBytes(StandardCharsets.UTF_8)) + String.valueOf(s.toCharArray()).replace("l", other).length();
    }

    public static void main(String[] args) throws Exception {
        String[] samples = {"x", "hello", "hello world, long enough for a vector loop: x", "caf\u00e9 \u00df\u00ff", "\u73bb\u7483 hello x", "\ud83d\ude00lo", "\ud800"};
        long sum = 0;
        for (int i = 0; i < 700; i++) sum = sum * 31 + exercise(samples[i % 7], samples[i / 7 % 7]);
        String built = new StringBuilder("fre").append("sh").append(sum).toString();
        System.out.println(sum + " " + (built.intern() == built) + (new String("hello").intern() == samples[1]));
        for (String name : List.of("UTF-8", "UTF-16LE", "ISO-8859-1", "GBK")) System.out.println(HexFormat.of().formatHex((samples[3] + samples[4] + samples[6]).getBytes(name)));
        System.out.println(String.format("%-6s|%08.3f|%,d|%x|%e|%b|%c|%+d", "ab", Math.PI, 1234567890123L, -1, 1e-7, null, 65, 4));
        System.out.println(0.1f + " " + 1e23 + " " + 100.0 / 3 + " " + Double.parseDouble("0x1.8p1") + " " + Long.toString(Long.MIN_VALUE, 36) + 'c' + null + (byte) 200);
        System.out.println(new DecimalFormat("#,##0.00").format(-12345.675) + MessageFormat.format(" {0} of {1,number,percent}", "half", 0.5));

        Matcher matcher = Pattern.compile("(?<user>[\\w.]+)@(\\p{Alpha}+)(?=\\.)|(\\d)\\3+", Pattern.CASE_INSENSITIVE).matcher("a.b@Host.example 1222 c@d 77");
        System.out.println(matcher.replaceAll(r -> "<" + r.start() + ":" + r.group(2) + ">") + Arrays.toString("a, b,,c,,".split(",\\s*")));
        System.out.println(Stream.of("the quick brown fox jumps over the lazy dog".split(" "))
                .collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.mapping(String::toUpperCase, Collectors.joining("/")))).toString());
        System.out.println(new Random(7).ints(500, 0, 99).boxed().flatMap(n -> Stream.of(n, -n)).distinct().sorted(Comparator.reverseOrder()).limit(50).mapToInt(n -> n).summaryStatistics());
        System.out.println(BigInteger.valueOf(3).pow(200).modPow(BigInteger.valueOf(65537), BigInteger.TWO.pow(127).subtract(BigInteger.ONE)) + " " + BigDecimal.valueOf(2).sqrt(new MathContext(30)));
        System.out.println(ZonedDateTime.of(2024, 3, 31, 0, 30, 0, 0, ZoneId.of("Europe/Paris")).plusHours(3) + " " + UUID.nameUUIDFromBytes(new byte[99]));
    }
}
