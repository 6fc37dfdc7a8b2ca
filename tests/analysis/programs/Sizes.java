import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import javax.management.ObjectName;

/** Makes objects of awkward layouts, prints the JVM's own class histogram, and dumps the heap to args[0]. */
public class Sizes {
    static class Empty {}
    static class OneByte { byte a; }
    static class OneLong { long a; }
    static class OneRef { Object a; }
    static class GapFiller extends OneLong { int b; }
    static class Mixed extends OneByte { long b; short c; Object d; }
    static class Deeper extends Mixed { byte e; int f; boolean g; double h; }
    static class Deepest extends Deeper { char i; Object j; float k; }
    static class Bytes extends OneByte { byte b; }
    static class MoreBytes extends Bytes { byte c; byte d; }
    static class Failure extends Exception { int code; }
    static class Table extends HashMap<Object, Object> { byte a; }
    static class Weak extends WeakReference<Object> { int a; Weak() { super(null); } }
    static class PlainLoader extends ClassLoader {}
    static class Loader extends ClassLoader { byte a; int b; }
    static class PlainWorker extends Thread {}
    static class Worker extends Thread { int a; Object b; }
    static class LongWorker extends Thread { long a; byte b; }
    static class ByteWorker extends Thread { byte a; }
    static class SubWorker extends Worker { long c; byte d; }
    static class SubPlainWorker extends PlainWorker { int a; }
    static class SubByteWorker extends ByteWorker { int b; short c; Object d; }
    static class Pool extends java.util.concurrent.ForkJoinPool { int a; }

    static final List<Object> KEPT = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        for (Class<?> each : Sizes.class.getDeclaredClasses()) {
            for (int length = 0; length < 5; length++) {
                KEPT.add(each.getDeclaredConstructor().newInstance());
                KEPT.add(Array.newInstance(each, length));
            }
        }
        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        System.out.println(ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
                new Object[] {null}, new String[] {String[].class.getName()}));
        bean.dumpHeap(args[0], true);
    }
}
