import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.*;

public class HeapSizing {
    public static void main(String[] args) throws Exception {
        var system = (com.sun.management.OperatingSystemMXBean)
            ManagementFactory.getOperatingSystemMXBean();
        long ram = system.getTotalMemorySize();
        long max = Runtime.getRuntime().maxMemory();
        System.out.println("RAM " + (ram >> 20) + "M");
        System.out.println("max " + (max >> 20) + "M");
        show("start");
        List<byte[]> data = new ArrayList<>();
        while (data.size() < 16 * Integer.parseInt(args[0])) {
            data.add(new byte[64 * 1024]);
        }
        System.gc();
        show("filled");
        data.clear();
        for (int i = 0; i < 5; i++) System.gc();
        show("emptied");
    }

    static void show(String when) throws Exception {
        String pages = Files.readString(Path.of("/proc/self/statm"));
        long resident = Long.parseLong(pages.split(" ")[1]) * 4096;
        long heap = Runtime.getRuntime().totalMemory();
        System.out.println(when + ": heap " + (heap >> 20)
            + "M, resident " + (resident >> 20) + "M");
    }
}
