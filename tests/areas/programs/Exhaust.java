import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import sun.misc.Unsafe;

/** Fills each named area twice, dropping what it holds in between, and prints how much fitted each time. */
public class Exhaust {
    public static class Page {}

    static class PageLoader extends ClassLoader {
        Class<?> define(byte[] file) {
            return defineClass(null, file, 0, file.length);
        }
    }

    static final String PADDING = "x".repeat(1000);
    static List<Object> kept;
    static CountDownLatch done;
    static Unsafe unsafe;
    static byte[] file;
    static int count;

    static void recurse() {
        count++;
        recurse();
    }

    static Object take(String area) {
        switch (area) {
            case "heap": return new byte[10_000];
            case "classes": return new PageLoader().define(file);
            case "strings": return PADDING.concat(String.valueOf(count)).intern();
            case "buffers": return ByteBuffer.allocateDirect(100_000);
            case "unsafe": return unsafe.allocateMemory(100_000);
            case "stack": recurse();
            default:
                Thread thread = new Thread() {
                    public void run() {
                        try {
                            done.await();
                        } catch (InterruptedException e) {
                            throw new AssertionError(e);
                        }
                    }
                };
                thread.start();
                return thread;
        }
    }

    static void fill(String area) throws Exception {
        kept = new ArrayList<>();
        done = new CountDownLatch(1);
        try {
            for (count = 0; ; count++) kept.add(take(area));
        } catch (VirtualMachineError e) {
            if (area.equals("heap")) kept.clear();
            done.countDown();
            for (Object each : kept) {
                if (each instanceof Thread thread) thread.join();
                if (each instanceof Long address) unsafe.freeMemory(address);
            }
            kept = null;
            System.out.println(area + " " + count + " " + e);
        }
    }

    public static void main(String[] areas) throws Exception {
        file = Exhaust.class.getResourceAsStream("Exhaust$Page.class").readAllBytes();
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        for (String area : areas) {
            fill(area);
            fill(area);
        }
    }
}
