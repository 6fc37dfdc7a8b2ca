// flags: -Xmx32m
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;

/** The library methods that run as staged code, over every length around their block sizes and at their edges. */
public class Intrinsics {
    static long sum;

    static void add(long value) { sum = sum * 1_000_003 + value; }

    static void add(Object value) { add(value.hashCode()); }

    static void report(String label) { System.out.println(label + " " + sum); }

    public static void main(String[] args) {
        Random random = new Random(7);
        for (int length = 0; length < 100; length++) {
            for (char odd : new char[] {'c', '\u00e9', '\u0100'}) {
                char[] chars = new char[length];
                for (int i = 0; i < length; i++) chars[i] = (char) ('a' + random.nextInt(2));
                String plain = new String(chars);
                if (length > 0) chars[random.nextInt(length)] = odd;
                String text = new String(chars);
                add(text + text.equals(plain) + plain.equals(new String(plain.toCharArray())) + text.equals(text + "a"));
                add(text.compareTo(plain) + " " + plain.compareTo(text) + " " + text.compareTo(text + "ab"));
                for (int from : new int[] {-1, 0, length / 2, length, length + 1}) {
                    add(text.indexOf(odd, from) + " " + text.indexOf('a' + 256, from) + " " + text.indexOf("abba", from) + " " + text.indexOf("", from));
                }
                add(new StringBuilder("\u4e16").append(text).substring(1));
                for (var charset : Arrays.asList(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII)) {
                    add(Arrays.hashCode(text.getBytes(charset)) + new String(text.getBytes(charset), charset) + charset.encode(CharBuffer.wrap(chars)).hashCode());
                }
                add(Arrays.mismatch(chars, plain.toCharArray()) + " " + Arrays.mismatch(text.chars().asLongStream().toArray(), plain.chars().asLongStream().toArray()));
                add(ByteBuffer.allocateDirect(400).put(text.getBytes(StandardCharsets.UTF_8)).flip().mismatch(ByteBuffer.wrap(plain.getBytes())));
            }
        }
        report("strings");
        for (int bits = 1; bits < 9_000; bits += bits / 3 + 5) {
            BigInteger x = new BigInteger(bits, random), y = new BigInteger(1 + random.nextInt(2_500), random), ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
            add(x.multiply(y).add(x.pow(2)).add(ones.multiply(ones)).add(x.modPow(BigInteger.valueOf(65_537), y.setBit(0))));
            add(ones.subtract(BigInteger.TWO).modPow(BigInteger.valueOf(1_000_003), ones).add(y.modPow(BigInteger.valueOf(77), ones.add(BigInteger.TWO))));
        }
        report("big numbers");
        long[] longs = {0, 1, -1, 0x80, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong()};
        double[] reals = {0.0, -0.0, 1.5, -2.5, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, 1};
        for (long a : longs) {
            int i = (int) a;
            add("" + Long.bitCount(a) + Long.numberOfLeadingZeros(a) + Long.numberOfTrailingZeros(a) + Long.reverse(a) + Long.reverseBytes(a) + Math.abs(a));
            add("" + Integer.bitCount(i) + Integer.numberOfLeadingZeros(i) + Integer.numberOfTrailingZeros(i) + Integer.reverse(i) + Integer.reverseBytes(i) + Math.abs(i));
            for (long b : longs) add("" + Math.min(a, b) + Math.max(i, (int) b) + Math.multiplyHigh(a, b));
        }
        for (double a : reals) {
            for (double b : reals) add("" + Math.min(a, b) + Math.max(a, b) + Math.min((float) a, (float) b) + Math.abs(a) + Math.fma(a, b, a) + Math.rint(a) + (float) Math.pow(a, b));
        }
        report("numbers");
    }
}
