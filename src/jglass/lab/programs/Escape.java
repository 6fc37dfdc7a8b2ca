import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

public class Escape {
    record Point(int x, int y) {}

    static long sum(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            Point point = new Point(i, i + 1);
            sum += point.x() * point.y();
        }
        return sum;
    }

    public static void main(String[] args) {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (int i = 0; i < 2000; i++) sum(10_000); // makes it hot
        long before = threads.getCurrentThreadAllocatedBytes();
        sum(1_000_000);
        long bytes = threads.getCurrentThreadAllocatedBytes() - before;
        System.out.println("bytes an operation: " + bytes / 1_000_000);
    }
}
