// flags: -Xmx16m
import java.io.*;
import java.lang.ref.*;
import java.net.*;
import java.time.Instant;
import java.util.*;
import java.util.concurrent.*;

/** Prints all that differs between two runs on a real JVM; given a second argument, only the race. */
public class Racy {
    static int counter;

    static int read() { return counter; }

    static int plusOne(int value) { return value + 1; }

    public static void main(String[] args) throws Exception {
        int rounds = Integer.parseInt(args[0]);
        StringBuffer order = new StringBuffer();
        List<Thread> threads = new ArrayList<>();
        for (char name = 'a'; name <= 'd'; name++) {
            char letter = name;
            threads.add(new Thread(() -> {
                for (int i = 0; i < 20; i++) order.append(letter);
                for (int i = 0; i < rounds; i++) counter = plusOne(read());
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        System.out.println("order " + order);
        System.out.println("counter " + counter);
        if (args.length > 1) return;

        ExecutorService pool = Executors.newFixedThreadPool(3);
        Queue<Integer> finished = new ConcurrentLinkedQueue<>();
        for (int i = 0; i < 12; i++) {
            int job = i;
            pool.submit(() -> {
                Thread.sleep(ThreadLocalRandom.current().nextInt(3));
                return finished.add(job);
            });
        }
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
        System.out.println("finished " + finished);

        Reference<Object> weak = new WeakReference<>(new Object());
        List<byte[]> recent = new LinkedList<>();
        int allocations = 0;
        for (; !weak.refersTo(null); allocations++) {
            recent.add(new byte[1000]);
            if (recent.size() > 10) recent.remove(0);
        }
        System.out.println("collected after " + allocations);

        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
                Socket peer = server.accept()) {
            peer.setSoTimeout(5);
            client.getOutputStream().write(7);
            System.out.println("read " + peer.getInputStream().read());
            peer.getInputStream().read();
        } catch (SocketTimeoutException expected) {
            System.out.println("timed out at " + System.nanoTime());
        }
        System.out.println("time " + Instant.now());
        System.out.println("random " + Math.random() + " " + UUID.randomUUID());
        System.out.println("hashes " + new Object().hashCode() + " " + Set.of("a", "b", "c", "d", "e"));
    }
}
