import java.lang.management.*;

public class Generations {
    static Object kept, garbage;

    public static void main(String[] args) {
        show("start");
        System.gc();
        show("empty");
        kept = new byte[Integer.parseInt(args[0]) * 1024];
        show("born ");
        for (String age : new String[] {"age 1", "age 2", "age 3"}) {
            long before = young().getCollectionCount();
            while (young().getCollectionCount() == before) {
                garbage = new byte[16 * 1024];
            }
            show(age);
        }
    }

    static GarbageCollectorMXBean young() {
        return ManagementFactory.getGarbageCollectorMXBeans().get(0);
    }

    static void show(String when) {
        StringBuilder line = new StringBuilder(when);
        for (String name : new String[] {"Eden", "Survivor", "Tenured"}) {
            for (var pool : ManagementFactory.getMemoryPoolMXBeans()) {
                if (pool.getName().startsWith(name)) {
                    MemoryUsage usage = pool.getUsage();
                    line.append("  ").append(name).append(' ')
                        .append(usage.getUsed() >> 10).append("K/")
                        .append(usage.getCommitted() >> 10).append('K');
                }
            }
        }
        System.out.println(line);
    }
}
