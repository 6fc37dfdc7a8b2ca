import java.lang.management.*;

public class CompiledCode extends ClassLoader {
    public static class Hot implements Runnable {
        long sum;

        public void run() {
            for (int i = 0; i < 20_000_000; i++) sum += i % 7;
        }
    }

    public static void main(String[] args) throws Exception {
        MemoryPoolMXBean cache = null;
        for (var pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().startsWith("Code")) cache = pool;
        }
        byte[] file = CompiledCode.class
            .getResourceAsStream("CompiledCode$Hot.class").readAllBytes();
        Runnable hot = (Runnable) new CompiledCode()
            .defineClass(null, file, 0, file.length)
            .getConstructor().newInstance();
        new Hot().run(); // starts the compiler, on another copy of Hot
        long loaded = cache.getUsage().getUsed();
        hot.run();
        long compiled = cache.getUsage().getUsed();
        hot = null;
        System.gc();
        long unloaded = cache.getUsage().getUsed();
        System.out.println("loaded: " + loaded + " bytes");
        System.out.println("compiled: " + compiled + " bytes");
        System.out.println("unloaded: " + unloaded + " bytes");
        long limit = cache.getUsage().getMax();
        System.out.println("limit: " + limit / 1024 + "K");
    }
}
