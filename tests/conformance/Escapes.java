// flags: -Xmx32m

/** Objects that compiled code need not allocate or lock, until a rare path must see them whole. */
public class Escapes {
    static final int HOT = 20_000;
    static class Box { int n; long l; double d; byte b; Box other; Box(int n) { this.n = n; l = (long) n << 33; d = n / 2.0; b = (byte) n; } }
    static Object escaped;

    static long rarely(int i) {
        Box a = new Box(i), b = new Box(-i);
        a.other = b;
        b.other = a;
        int[] pair = {i, i + 1};
        a.n += pair[1];
        if (i % 9973 == 9972) { escaped = a; change(); }
        return a.n + b.l + (long) b.d + a.b + pair[0] + (a.other.other == a ? 1 : 0);
    }

    static void change() { Box seen = (Box) escaped; seen.other.l = seen.other.other == seen ? seen.n : -1; System.gc(); }

    static int locked(int i) {
        Box box = new Box(i);
        synchronized (box) {
            synchronized (box) { if (i == HOT - 5) { box.notify(); System.out.println("held " + Thread.holdsLock(box)); escaped = box; } }
            if (i == HOT - 3) { escaped = box; throw new IllegalStateException(); }
            return ++box.n;
        }
    }

    static int merged(int i) {
        Box first = new Box(i), chosen = i % 3 == 0 ? first : new Box(5);
        chosen.n++;
        Box carried = first;
        for (int k = 0; k < (i & 3); k++) { Box next = new Box(carried.n + k); next.other = carried; carried = next; }
        return first.n + carried.n + (chosen == first ? 100 : 0) + (carried.other == first ? 1000 : 0);
    }

    static int caught(int i) {
        Box box = new Box(1);
        try { box.n = 2; box.n = 10 / (HOT - 7 - i); box.n += 3; } catch (ArithmeticException e) { return box.n * 1_000_000; }
        return box.n;
    }

    static int boxed(int i) { Integer a = i % 200, b = i % 200; return (a == b ? 1 : 0) + new StringBuffer().append(a).length(); }

    public static void main(String[] args) {
        long[] sums = new long[5];
        for (int i = 0; i < HOT; i++) {
            sums[0] += rarely(i);
            try { sums[1] += locked(i); } catch (IllegalStateException e) { System.out.println("released " + !Thread.holdsLock(escaped) + " " + ((Box) escaped).n); }
            sums[2] += merged(i);
            sums[3] += caught(i);
            sums[4] += boxed(i);
        }
        System.out.println(java.util.Arrays.toString(sums));
    }
}
