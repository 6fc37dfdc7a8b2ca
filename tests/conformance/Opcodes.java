// flags: -Xmx32m

import java.util.Arrays;

/** The opcodes that ordinary code seldom has: stack shuffles, wide forms, both switches, every comparison. */
public class Opcodes {
    static long staticLong;
    int intField;
    long longField;
    double doubleField;

    static long shuffles(Opcodes o, int n) {
        int[] ints = {n, 2};
        long[] longs = {n, 1L << 40};
        double[] doubles = {0.0, 1.0};
        float[] floats = {0f, 1f, 2f};
        byte[] bytes = {(byte) n};
        char[] chars = {(char) -n};
        short[] shorts = {(short) (n * 300)};
        long sum = o.intField++ + ints[0]++;          // dup_x1, dup_x2
        sum += o.longField++ + longs[n & 1]--;        // dup2_x1, dup2_x2
        sum += staticLong++;                          // dup2
        sum += (long) (o.doubleField = doubles[1] += n) + (long) (floats[2] *= n);
        sum += (bytes[0] >>>= 1) + (chars[0] += 7) + (shorts[0] *= 3);
        Math.max(sum, 1L);                            // pop2
        return sum + longs[0] + longs[1] + ints[0];
    }

    static String wide(int n) {
        // These fill the first 256 slots, so the rest need the wide prefix.
        long p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15, p16, p17, p18, p19, p20, p21, p22,
        p23, p24, p25, p26, p27, p28, p29, p30, p31, p32, p33, p34, p35, p36, p37, p38, p39, p40, p41, p42, p43, p44,
        p45, p46, p47, p48, p49, p50, p51, p52, p53, p54, p55, p56, p57, p58, p59, p60, p61, p62, p63, p64, p65, p66,
        p67, p68, p69, p70, p71, p72, p73, p74, p75, p76, p77, p78, p79, p80, p81, p82, p83, p84, p85, p86, p87, p88,
        p89, p90, p91, p92, p93, p94, p95, p96, p97, p98, p99, p100, p101, p102, p103, p104, p105, p106, p107, p108,
        p109, p110, p111, p112, p113, p114, p115, p116, p117, p118, p119, p120, p121, p122, p123, p124, p125, p126,
        p127;
        int i = n; long l = n; float f = n; double d = n; String s = "w";
        i += 1000; i -= 32768; i++; n += 300;
        return s + i + (l << 33) + f / 4 + -d + n;
    }

    static int switches(int n) {
        int r = 0;
        switch (n) { case -2: r++; case -1: r += 2; break; case 0: case 2: r = 7; break; case 3: r = 9; default: r += 100; }
        switch (n) { case Integer.MIN_VALUE: return r + 1000; case 1: return r + 2000; case 1 << 20: return r + 3000; }
        switch (n) { case Integer.MAX_VALUE - 2: r++; case Integer.MAX_VALUE - 1: r++; case Integer.MAX_VALUE: r += 50; }
        switch (n % 2 == 0 ? "Aa" : "BB") { case "Aa": return r; case "BB": return -r; default: return 0; }
    }

    static int bits(boolean... all) { int r = 0; for (boolean b : all) r = r << 1 | (b ? 1 : 0); return r; }

    static int compare(double a, double b) {
        float f = (float) a, g = (float) b; long l = (long) a, m = (long) b; int i = (int) f, j = (int) g;
        return bits(a < b, a <= b, a > b, a >= b, a == b, !(a < b), f < g, f >= g, f != g, !(f > g), l < m, l == m, l > m,
                i < j, i <= j, i > j, i >= j, i == j, i != j, i < 0, i <= 0, i > 0, i >= 0, i == 0, i != 0);
    }

    static long arithmetic(int i, long l, float f, double d) {
        return (-i ^ i / 7 ^ i % 5 ^ i << i ^ i >> 3 ^ i >>> 29 | i & 9) + (-l ^ l / 7 ^ l % 5 ^ l << i ^ l >> 3 ^ l >>> 59 | l & 9)
                + (long) (-f * 3 + f / 7 - f % 5 + l) + (int) (-d * 3 + d / 7 - d % 5 + l + f + i);
    }

    static long mixed(byte a, double b, char c, long d, float e, Object f, short g, double h, int i, long j, float k, boolean l) {
        return a + (long) b * 3 + c * 5 + d * 7 + (long) e * 11 + f.hashCode() + g * 13 + (long) h * 17 + i * 19 + j * 23 + (long) k + (l ? 1 : 0);
    }

    public static void main(String[] args) {
        int[] keys = {Integer.MIN_VALUE, -3, -2, -1, 0, 1, 2, 3, 4, 1 << 20, Integer.MAX_VALUE - 1, Integer.MAX_VALUE};
        double[] values = {Double.NaN, -0.0, 0.0, -1.5, 2, 1e300};
        long[] sums = new long[6];
        Opcodes o = new Opcodes();
        for (int n = 0; n < 1500; n++) {
            long[] now = {shuffles(o, n), wide(n).hashCode(), switches(keys[n % 12]), compare(values[n % 6], values[n / 6 % 6]),
                arithmetic(n * -77_777, n * 0x1234567890L, n / 3f, n * -1.7),
                mixed((byte) n, n, (char) -n, -n, n, "x", (short) (n * 99), -n, n, 1L << n, n, n % 3 == 0)};
            for (int k = 0; k < 6; k++) sums[k] = sums[k] * 31 + now[k];
            if (n < 12) System.out.println(Arrays.toString(now));
        }
        System.out.println(Arrays.toString(sums) + wide(5));
        System.out.println(Arrays.deepToString(new Object[] {new int[2][3], new long[2][0][4], new String[1][2][], new boolean[1][1][1][2]}));
        try { System.out.println(new int[0][-1].length); } catch (NegativeArraySizeException e) { System.out.println(e); }
    }
}
