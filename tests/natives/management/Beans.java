// flags: -Xms20m -Xmx20m -XX:-HeapDumpOnOutOfMemoryError -XX:ReservedCodeCacheSize=32m
import com.sun.management.*;
import java.lang.management.*;
import java.lang.management.GarbageCollectorMXBean;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class Beans {
    static Object sink;
    static final List<byte[]> kept = new ArrayList<>();

    static void say(Object... words) {
        System.out.println(Arrays.deepToString(words));
    }

    static MemoryPoolMXBean pool(String name) {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> p.getName().equals(name)).findAny().get();
    }

    public static void main(String[] args) throws Exception {
        pools();
        collections();
        thresholds();
        runtime();
        options();
        server();
    }

    static void pools() {
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        say(heap.getInit(), heap.getCommitted(), heap.getMax(), heap.getUsed() > 0);
        say(ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() > 0);
        for (String name : List.of("Eden Space", "Survivor Space", "Tenured Gen", "Metaspace", "Compressed Class Space")) {
            MemoryPoolMXBean pool = pool(name);
            MemoryUsage usage = pool.getUsage();
            say(name, pool.getType(), new TreeSet<>(List.of(pool.getMemoryManagerNames())), pool.isUsageThresholdSupported(),
                pool.isCollectionUsageThresholdSupported(), pool.getCollectionUsage() == null, pool.getPeakUsage().getUsed() >= usage.getUsed());
            if (pool.getType() == MemoryType.HEAP) say(usage.getInit(), usage.getCommitted(), usage.getMax());
        }
        BufferPoolMXBean direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).get(0);
        long before = direct.getTotalCapacity();
        sink = ByteBuffer.allocateDirect(12345);
        say(direct.getName(), direct.getTotalCapacity() - before);
    }

    static void collections() throws Exception {
        BlockingQueue<GarbageCollectionNotificationInfo> heard = new LinkedBlockingQueue<>();
        List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
        for (GarbageCollectorMXBean each : collectors) say(each.getName(), each.getMemoryPoolNames());
        GarbageCollectorMXBean young = collectors.get(0), full = collectors.get(1);
        NotificationListener listener = (n, x) -> heard.add(GarbageCollectionNotificationInfo.from((CompositeData) n.getUserData()));
        ((NotificationEmitter) full).addNotificationListener(listener, null, null);
        long youngBefore = young.getCollectionCount();
        for (int i = 0; i < 200; i++) sink = new byte[100_000];
        say(young.getCollectionCount() - youngBefore >= 3, pool("Eden Space").getPeakUsage().getUsed() > 0);
        for (int i = 0; i < 30; i++) kept.add(new byte[100_000]);
        long fullBefore = full.getCollectionCount();
        System.gc();
        say(full.getCollectionCount() > fullBefore, pool("Tenured Gen").getCollectionUsage().getUsed() > 3_000_000);
        GarbageCollectionNotificationInfo info;
        do info = heard.take(); while (!info.getGcCause().equals("System.gc()"));
        ((NotificationEmitter) full).removeNotificationListener(listener);
        GcInfo last = info.getGcInfo();
        say(info.getGcName(), info.getGcAction(), last.getId() > fullBefore, last.getDuration() >= 0,
            last.getMemoryUsageAfterGc().get("Eden Space"), last.get("GcThreadCount"));
        say(((com.sun.management.GarbageCollectorMXBean) full).getLastGcInfo().getId() >= last.getId());
    }

    static void thresholds() throws Exception {
        BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((n, x) -> heard.add(n), null, null);
        MemoryPoolMXBean old = pool("Tenured Gen");
        long level = old.getUsage().getUsed() + 2_000_000;
        old.setUsageThreshold(level);
        old.setCollectionUsageThreshold(level);
        for (int i = 0; i < 35; i++) kept.add(new byte[100_000]);
        System.gc();
        Set<String> types = new TreeSet<>();
        while (types.size() < 2) types.add(heard.take().getType());
        say(types, old.isUsageThresholdExceeded(), old.isCollectionUsageThresholdExceeded(), old.getUsageThresholdCount());
        old.setCollectionUsageThreshold(0);
        kept.clear();
        System.gc();
        old.setUsageThreshold(old.getUsage().getUsed() + 2_000_000);
        Thread.sleep(20);
        kept.add(new byte[7_000_000]); // Too large for eden, so it is old with no collection.
        say(heard.take().getType());
        old.setUsageThreshold(0);
        kept.clear();
    }

    static class Late {}

    static void runtime() {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        say(runtime.getInputArguments().contains("-Xmx20m"), runtime.getUptime() > 0, runtime.getPid() > 0,
            Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 5000);
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long before = classes.getTotalLoadedClassCount();
        new Late();
        say(classes.getTotalLoadedClassCount() > before, classes.isVerbose(), ManagementFactory.getMemoryMXBean().isVerbose());
        UnixOperatingSystemMXBean system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        say(system.getName(), system.getAvailableProcessors(), system.getTotalMemorySize(), system.getTotalSwapSpaceSize(),
            system.getProcessCpuTime() > 0, system.getOpenFileDescriptorCount() > 2, system.getFreeMemorySize() >= 0,
            system.getProcessCpuLoad() <= 1, system.getCpuLoad() <= 1, system.getCommittedVirtualMemorySize() > 0);
    }

    static void options() {
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : List.of("MaxHeapSize", "NewRatio", "HeapDumpOnOutOfMemoryError", "HeapDumpPath", "MaxRAMPercentage", "UseG1GC"))
            say(bean.getVMOption(name));
        say(bean.getVMOption("UseCompressedOops").getValue(), bean.getVMOption("ObjectAlignmentInBytes").getValue());
        bean.setVMOption("HeapDumpPath", "here.hprof");
        bean.setVMOption("HeapDumpOnOutOfMemoryError", "true");
        say(bean.getVMOption("HeapDumpPath"), bean.getVMOption("HeapDumpOnOutOfMemoryError"));
        for (String name : List.of("NoSuchFlag", "MaxHeapSize")) {
            try {
                bean.setVMOption(name, "1");
            } catch (IllegalArgumentException e) {
                say(e.getMessage());
            }
        }
    }

    static void server() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        Set<String> names = new TreeSet<>();
        for (ObjectName name : server.queryNames(new ObjectName("java.*:*"), null)) {
            boolean isOfCode = name.toString().contains("Code");  // HotSpot has three such pools
            if (!isOfCode) names.add(name.getCanonicalName());
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!isOfCode) names.add(name.getCanonicalName() + " " + attribute.getName() + " " + e.getCause().getClass());
                }
            }
        }
        names.forEach(System.out::println);
        ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
        sink = new Late[] {new Late(), new Late(), new Late()};
        String histogram = (String) server.invoke(commands, "gcClassHistogram", new Object[] {new String[0]}, new String[] {String[].class.getName()});
        histogram.lines().filter(line -> line.endsWith(" Beans$Late")).forEach(line -> say(line.substring(5)));
    }
}
