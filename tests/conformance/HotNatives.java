// flags: -Xmx32m
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Arrays;

/** The natives that have a fast path, called often enough to be compiled, with their slow cases mixed in. */
public class HotNatives {
    static class Custom extends RuntimeException {
        static Custom make() { return new Custom(); }
        @Override public synchronized Throwable fillInStackTrace() { return super.fillInStackTrace(); }
    }

    static class Maker {
        final Custom made = new Custom();
        static Class<?> caller() { return MethodHandles.lookup().lookupClass(); }
        private static int secret() { return 1; }
    }

    static class Aa {}
    static class BB {} // its name has the same hash
    static boolean lateIsReady;
    static class Late { static { lateIsReady = true; } }

    static final Class<?>[] PRIMITIVES = {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class};
    static final Object[] BOXES = {true, (byte) -2, '\u4e16', (short) -4, -5, -6L << 40, 7.5f, -8.25, null};
    static final String[] NAMES = {"java.util.TreeMap", "HotNatives$Late", "[[I"};
    static final Object FIRST = new Object(), SECOND = new Object();

    static String turn(int turn, Method secret) throws Exception {
        StringBuilder out = new StringBuilder();
        out.append(Custom.make().getStackTrace()[0]).append(new Maker().made.getStackTrace()[0]).append(new Error().getStackTrace().length);
        out.append(Maker.caller()).append(MethodHandles.lookup().lookupClass()).append(secret.invoke(null));
        String wide = "\u4e16" + turn % 3, narrow = "\u0016N" + turn % 3 + "\0";
        out.append(wide.intern() == ("\u4e16" + turn % 3).intern()).append(narrow.intern().length()).append(("lit" + "eral".substring(0)).intern() == "literal");
        out.append(Thread.holdsLock(FIRST));
        synchronized (FIRST) {
            out.append(Thread.holdsLock(FIRST)).append(Thread.holdsLock(SECOND));
            synchronized (SECOND) { FIRST.notify(); SECOND.notifyAll(); }
            try { SECOND.notify(); } catch (IllegalMonitorStateException e) { out.append("unowned"); }
        }
        out.append(Thread.holdsLock(FIRST));
        out.append(Arrays.deepToString(new long[turn % 3][2][turn % 2][])).append(Arrays.deepToString(new char[2][0][5]));
        try { out.append(new int[turn % 2][turn % 5 - 1].length); } catch (NegativeArraySizeException e) { out.append(e.getMessage()); }
        Object array = turn % 4 == 0 ? new int[2] : new String[2];
        try { Array.set(array, turn % 3, turn % 5 == 0 ? (Object) 1 : "s"); out.append(Array.get(array, 0)); } catch (RuntimeException e) { out.append(e.getClass()); }
        Object primitives = Array.newInstance(PRIMITIVES[turn % 8], 3), box = BOXES[turn % 11 % 9];
        try { Array.set(primitives, 1, box); } catch (IllegalArgumentException e) { out.append("mismatch"); }
        for (int index = 0; index < 3; index++) out.append(Array.get(primitives, index)).append(Array.get(primitives, index).getClass());
        ClassLoader loader = turn % 2 == 0 ? null : HotNatives.class.getClassLoader();
        try { out.append(Class.forName(NAMES[turn % 3], turn > 2_500, loader)).append(lateIsReady); } catch (ClassNotFoundException e) { out.append(e.getMessage()); }
        out.append(Class.forName("HotNatives$" + (turn % 4 < 2 ? "Aa" : "BB")));
        return out.toString();
    }

    public static void main(String[] args) throws Exception {
        Method secret = Maker.class.getDeclaredMethod("secret");
        int sum = 0;
        for (int turn = 0; turn < 3_000; turn++) sum = sum * 31 + turn(turn, secret).hashCode();
        System.out.println(turn(7, secret) + "\n" + sum);
    }
}
