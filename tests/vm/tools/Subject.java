import java.io.*;
import java.lang.management.*;
import java.util.*;

/** Something for tools to look at. It does what each line of its input says, and answers with its own counts. */
public class Subject {
    static class Marker {}

    static final List<Object> kept = new ArrayList<>();
    static volatile Object sink;

    static void churn() {
        for (int i = 0; i < 300; i++) kept.add(new byte[10_000]);
        for (int i = 0; i < 1200; i++) sink = new byte[10_000];
        for (int i = 0; i < 777; i++) kept.add(new Marker());
        System.gc();
    }

    static void exhaust() {
        try {
            while (true) new Thread(java.util.concurrent.locks.LockSupport::park, "parked").start();
        } catch (OutOfMemoryError threads) {
            try {
                while (true) sink = new Object[] {sink, new Marker()};
            } catch (OutOfMemoryError heap) {
                System.out.write('\n');
                System.out.flush();
                while (true) if (sink == null) return;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            if (line.equals("churn")) churn();
            if (line.equals("exhaust")) exhaust();
            if (line.equals("halt")) Runtime.getRuntime().halt(7);
            StringBuilder counts = new StringBuilder();
            for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) counts.append(collector.getCollectionCount()).append(' ');
            System.out.println(counts.append(ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount()));
        }
    }
}
