// flags: -Xmx32m

import java.lang.invoke.*;

/** Hot code whose assumptions fail late: branches, types, nulls, bounds, the class hierarchy and call-site targets. */
public class Deoptimization {
    static final int HOT = 20_000;
    static class Shape { int area() { return 1; } }
    static class Square extends Shape { int area() { return 4; } static Shape make() { return new Square(); } }
    static class Lazy { static int value = 7; static { System.out.println("initialised late"); } }
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle TARGET = SITE.dynamicInvoker();
    static Shape current = new Shape();

    static String branch() {
        long l = 1; double d = 0.5; float f = 2; int[] cell = {0};
        for (int i = 0; i < HOT; i++) {
            // The rare path is taken with values of every kind on the operand stack.
            l = l * 3 + (long) (d + f * (i == HOT - 9 ? Lazy.value : 1)) + cell[0]++;
            d += 0.25;
        }
        return l + " " + d + " " + cell[0];
    }

    static void maybeLoad(int i) { if (i == HOT - 100) current = Square.make(); }
    static int viaCallee(int i) { int before = current.area(); maybeLoad(i); return before * 10 + current.area(); }
    static long hierarchy() { long sum = 0; for (int i = 0; i < HOT; i++) sum += viaCallee(i); return sum; }

    static int length(Object o) { return ((CharSequence) o).length(); }
    static int divide(int a, int b) { return a / b + Math.addExact(a, b); }
    static void store(Object[] array, Object value) { array[0] = value; }
    static void fill(int[] array, int from, int to) { for (int i = from; i < to; i++) array[i] += i; }

    static void late(String label, java.util.function.IntConsumer body) {
        int failures = 0, first = -1;
        String kind = "none";
        for (int i = 0; i < HOT; i++) {
            try { body.accept(i); } catch (RuntimeException e) { if (failures++ == 0) first = i; kind = e.getClass().getSimpleName(); }
        }
        System.out.println(label + " " + kind + " " + first + " " + failures);
    }

    public static void main(String[] args) throws Throwable {
        System.out.println(branch());
        System.out.println(hierarchy());
        int turn = HOT - 300;
        late("type", i -> length(i < turn ? "text" : i % 2 == 0 ? new StringBuilder() : (Object) i));
        late("null", i -> length(i < turn ? "text" : null));
        late("zero", i -> divide(Integer.MIN_VALUE, i < turn ? 3 : i % 3 - 1));
        late("store", i -> store(i < turn ? new Object[1] : new String[1], i));
        int[] array = new int[16];
        late("bounds", i -> fill(array, i == turn ? -1 : 0, i < turn ? 16 : 17));
        System.out.println("stores before a failure count " + array[15]);
        long sum = 0;
        for (int i = 0; i < HOT; i++) {
            if (i == turn) SITE.setTarget(MethodHandles.constant(int.class, 1000));
            sum += (int) TARGET.invokeExact();
        }
        System.out.println(sum);
    }
}
