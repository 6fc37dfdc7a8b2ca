import java.io.InputStream;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.LongSupplier;

/** Mixed load whose every round has the same result. Prints the seconds and resident KiB now and then. Argument: SECONDS. */
public class Soak {
    public static class Plugin implements LongSupplier {
        @Override public long getAsLong() {
            long sum = 0;
            for (int i = 0; i < 20_000; i++) sum += Integer.toString(i).hashCode();
            LongSupplier lambda = () -> 7;
            return sum + lambda.getAsLong();
        }
    }

    static final class PluginLoader extends ClassLoader {
        LongSupplier load(byte[] code) throws Exception {
            return (LongSupplier) defineClass(null, code, 0, code.length).getConstructor().newInstance();
        }
    }

    static final Map<Integer, int[]> CACHE = new ConcurrentHashMap<>();

    static long allocate(int round) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            CACHE.put((round * 977 + i) % 50_000, new int[i % 50]);
            sum += ("key" + round + i % 500).intern().startsWith("key") ? i : 0;
        }
        return sum + ByteBuffer.allocateDirect(1 << 16).capacity();
    }

    static long echo(ServerSocket server, ExecutorService pool) throws Exception {
        pool.submit(() -> {
            try (Socket peer = server.accept()) { return peer.getInputStream().transferTo(peer.getOutputStream()); }
        });
        try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
            socket.getOutputStream().write(new byte[20_000]);
            socket.shutdownOutput();
            return socket.getInputStream().readAllBytes().length;
        }
    }

    static long round(int round, byte[] plugin, ServerSocket server) throws Exception {
        ExecutorService pool = Executors.newCachedThreadPool();
        List<Callable<Long>> work = List.of(() -> allocate(round), () -> new PluginLoader().load(plugin).getAsLong(), () -> echo(server, pool), () -> {
            try { return (long) Integer.parseInt("x" + round); } catch (NumberFormatException e) { return (long) Math.min(e.getStackTrace().length, 2); }
        });
        long sum = 0;
        for (Future<Long> result : pool.invokeAll(work)) sum = sum * 31 + result.get();
        pool.shutdown();
        return sum;
    }

    public static void main(String[] args) throws Exception {
        long start = System.nanoTime(), seconds = Long.parseLong(args[0]), reported = -1, expected = 0;
        try (InputStream in = Soak.class.getResourceAsStream("Soak$Plugin.class");
                ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            byte[] plugin = in.readAllBytes();
            for (int round = 0; reported < seconds; round++) {
                long result = round(round, plugin, server), elapsed = (System.nanoTime() - start) / 1_000_000_000;
                if (round > 0 && result != expected) throw new AssertionError("round " + round + " gave " + result);
                expected = result;
                if (round % 200 == 0) System.gc();
                if (elapsed >= reported + Math.max(seconds / 60, 1)) {
                    reported = elapsed;
                    long pages = Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
                    System.out.println(elapsed + " " + 4 * pages + " " + round);
                }
            }
        }
    }
}
