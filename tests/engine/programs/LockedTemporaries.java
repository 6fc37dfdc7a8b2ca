// flags: -Xms20m -Xmx20m -Xmn2m

import java.lang.management.*;

/** A hot loop allocates and locks an object that escapes only once. Says whether it collects, once it is warm. */
public class LockedTemporaries {
    static final class Counter {
        int value;
        synchronized int add(int amount) { return value += amount; }
    }

    static Counter escaped;

    static long sum(int turns, int escapesAt) {
        long sum = 0;
        for (int i = 0; i < turns; i++) {
            Counter counter = new Counter();
            synchronized (counter) {
                sum += counter.add(i) + counter.add(3);
                if (i == escapesAt) { escaped = counter; sum += Thread.holdsLock(escaped) ? 1 : 0; }
            }
        }
        return sum;
    }

    static long collections() {
        long count = 0;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) count += collector.getCollectionCount();
        return count;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 2_000; i++) sum(100, -1);
        collections();
        System.gc();
        long before = collections(), sum = sum(2_000_000, -1), during = collections() - before;
        System.out.println("result " + sum + " " + sum(100, 70) + " " + escaped.value);
        System.out.println("collections " + during);
    }
}
