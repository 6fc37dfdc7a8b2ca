// flags: -Xmx32m
import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.Callable;

/** Every JNI function, through table.c. */
public class Table {
    interface Named { default String name() { return "default"; } }

    static class Base implements Named {
        boolean z; byte b; char c; short s; int i; long j; float f; double d; Object l;
        static boolean sz; static byte sb; static char sc; static short ss; static int si; static long sj;
        static float sf; static double sd; static Object sl;

        Base() {}
        Base(int i, String l) { this.i = i; this.l = l; }
        boolean Z(boolean v) { return !v; }
        byte B(byte v) { return (byte) (v - 1); }
        char C(char v) { return (char) (v + 1); }
        short S(short v) { return (short) (v - 1); }
        int I(int v) { return v - 1; }
        long J(long v) { return v - 1; }
        float F(float v) { return v / 2; }
        double D(double v) { return v / 2; }
        static boolean sZ(boolean v) { return v; }
        static byte sB(byte v) { return v; }
        static char sC(char v) { return v; }
        static short sS(short v) { return v; }
        static int sI(int v) { return v; }
        static long sJ(long v) { return v; }
        static float sF(float v) { return v; }
        static double sD(double v) { return v; }
        public String toString() { return "" + List.of(z, b, (int) c, s, i, j, f, d, "" + l, sz, sb, (int) sc, ss, si, sj, sf, sd, "" + sl); }
    }

    static class Derived extends Base {
        int I(int v) { return v * 100; }
        public String name() { return "derived"; }
    }

    static native String many(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l, double d2, double d3,
        float f4, double d5, double d6, double d7, float f8, double d9, long j2, Object none, int last);
    static String gather(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l, double d2, double d3,
        float f4, double d5, double d6, double d7, float f8, double d9, long j2, Object none, int last) {
        return Arrays.asList(z, b, (int) c, s, i, j, f, d, l, d2, d3, f4, d5, d6, d7, f8, d9, j2, none, last).toString();
    }
    static native boolean narrow(boolean v);
    static native byte narrow(byte v);
    static native char narrow(char v);
    static native short narrow(short v);
    static native float narrow(float v);
    static native long narrow(long[] v, String s);
    static native double under_score$é();
    static native int registered();
    static native void rebind(int how);
    static native void missing();
    native synchronized Object locked(Runnable inside);
    static native String calls(Base target);
    static native void fields(Base target);
    static native Object[] objects();
    static native String strings(String text);
    static native String[] copies(String text);
    static native String arrays(int[] ints, double[] doubles, byte[] bytes);
    static native void fail(int how);
    static native Throwable rescue(Runnable failing);
    static native String references(Object value, Runnable collect);
    static native int hoard(int count, Runnable collect);
    static native void keep(Object strong, Object weak);
    static native Object kept(boolean strong);
    static native long critical(int[] values, Runnable churn);
    static native Object reflect(Member member, boolean isStatic);
    static native ByteBuffer buffer(ByteBuffer given);
    static native Class<?> define(ClassLoader loader, byte[] code);
    static native int down(int depth);
    static int up(int depth) { return down(depth + 1) + 1; }

    static Object sink;

    static void say(Object... words) {
        System.out.println(Arrays.deepToString(words).chars().mapToObj(c -> c < 127 && c > 0 ? "" + (char) c : "\\" + c).reduce("", String::concat));
    }

    static void attempt(Callable<?> action) {
        try {
            say(action.call());
        } catch (Throwable e) {
            say(e, e.getStackTrace()[0].getMethodName());
        }
    }

    static void churn() {
        for (int i = 0; i < 120; i++) sink = new byte[100_000];
    }

    static void collect() {
        churn();
        System.gc();
    }

    public static void main(String[] args) throws Exception {
        for (String name : List.of("absent", "refusing", "table")) {
            try {
                System.loadLibrary(name);
            } catch (UnsatisfiedLinkError e) {
                say(e.getMessage().replaceAll("/.*", ""));
            }
        }
        say(many(true, (byte) -2, '\uffff', (short) -4, -5, Long.MIN_VALUE + 6, 7.5f, -8.25, "nine", 10, 11, 12.5f, 13, 14, 15, 16.5f, 17, -18, null, 20));
        say(narrow(true), narrow((byte) 100), (int) narrow('\u8000'), narrow((short) 20000), narrow(1.5f), narrow(new long[3], "four"), under_score$é());
        for (int how = 0; how < 3; how++) {
            attempt(Table::registered);
            rebind(how);
        }
        attempt(() -> { missing(); return null; });
        Table table = new Table();
        say(table.locked(() -> { collect(); say(Thread.holdsLock(table)); }) == table, Thread.holdsLock(table));
        attempt(() -> table.locked(() -> { throw new IllegalStateException("inside"); }));
        say(Thread.holdsLock(table));
        for (Base target : List.of(new Base(), new Derived())) {
            say(calls(target));
            fields(target);
            fields(target);
            say(target);
        }
        say(objects());
        for (String text : List.of("", "plain", "caf\u00e9", "a\0b", "\u4e2d\ud83d\ude00\ud800")) say(strings(text), copies(text));
        int[] ints = {1, 2, 3, 4, 5};
        double[] doubles = {0.5, 1.5};
        byte[] bytes = {1, 2, 3};
        say(arrays(ints, doubles, bytes), ints, doubles, bytes);
        for (int how = 0; how < 21; how++) {
            int chosen = how;
            attempt(() -> { fail(chosen); return "no failure"; });
        }
        say(rescue(() -> { throw new ArithmeticException("rescued"); }), rescue(() -> {}));
        say(references(new StringBuilder("held"), Table::collect), hoard(100_000, Table::collect));
        Object weak = new StringBuilder("weak");
        keep(new StringBuilder("strong"), weak);
        collect();
        say(kept(true), kept(false) == weak);
        weak = null;
        WeakReference<Object> strong = new WeakReference<>(kept(true));
        collect();
        say(kept(false), strong.get());
        keep(null, null);
        collect();
        say(strong.get());
        int[] values = new int[1000];
        say(critical(values, () -> { for (int i = 0; i < 20; i++) sink = new byte[100_000]; System.gc(); }), values[999]);
        for (Member member : List.of(Base.class.getDeclaredField("j"), Base.class.getDeclaredField("sl"), Base.class.getDeclaredMethod("sF", float.class), Base.class.getDeclaredConstructor()))
            say(reflect(member, Modifier.isStatic(member.getModifiers())).equals(member));
        ByteBuffer given = ByteBuffer.allocateDirect(9).put(0, (byte) 41), made = buffer(given);
        say(made.capacity(), made.get(0), given.get(0), buffer(ByteBuffer.allocate(1)));
        ClassLoader loader = new ClassLoader(null) {};
        Class<?> defined = define(loader, Table.class.getResourceAsStream("Table$Named.class").readAllBytes());
        say(defined, defined.getClassLoader() == loader);
        for (int i = 0; i < 2; i++) {
            try {
                down(0);
            } catch (StackOverflowError e) {
                say("overflow");
            }
        }
    }
}
