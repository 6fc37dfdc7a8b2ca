import java.io.*;
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.lang.reflect.Proxy;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.zip.*;

/** Times one use of each of the platform's features. Arguments: SECONDS [NAME ...]. */
public class Features {
    interface Feature { long use(int turn) throws Throwable; }

    public static class Sample {
        public int value = 3;
        public int twice(int x) { return 2 * x; }
    }

    static final Map<String, Feature> FEATURES = new LinkedHashMap<>();
    static final Object LOCK = new Object();
    static final int[] THREE = new int[3];
    static volatile Object sink;

    static int descend(int depth) {
        if (depth == 0) throw new IllegalStateException("bottom");
        return descend(depth - 1) + 1;
    }

    static void daemon(Callable<?> work) {
        Thread thread = new Thread(new FutureTask<>(work));
        thread.setDaemon(true);
        thread.start();
    }

    static void language() throws Exception {
        Sample sample = new Sample();
        Method twice = Sample.class.getMethod("twice", int.class);
        Field value = Sample.class.getField("value");
        Constructor<Sample> constructor = Sample.class.getConstructor();
        MethodHandle handle = MethodHandles.lookup().unreflect(twice);
        Comparable<?> proxy = (Comparable<?>) Proxy.newProxyInstance(null, new Class<?>[] {Comparable.class}, (p, m, a) -> 1);
        FEATURES.put("reflective-call", turn -> (Integer) twice.invoke(sample, turn));
        FEATURES.put("reflective-field", turn -> value.getInt(sample));
        FEATURES.put("reflective-new", turn -> constructor.newInstance().value);
        FEATURES.put("for-name", turn -> Class.forName("java.util.TreeMap").getModifiers());
        FEATURES.put("method-handle", turn -> (int) handle.invokeExact(sample, turn));
        FEATURES.put("proxy", turn -> proxy.compareTo(null));
        FEATURES.put("exception", turn -> { try { return descend(10); } catch (IllegalStateException e) { sink = e; return 1; } });
        FEATURES.put("implicit-exception", turn -> { try { return THREE[turn | 4]; } catch (RuntimeException e) { sink = e; return 1; } });
        FEATURES.put("stack-trace", turn -> new Throwable().getStackTrace().length);
        FEATURES.put("stack-walker", turn -> StackWalker.getInstance().walk(frames -> frames.limit(2).count()));
        FEATURES.put("intern", turn -> ("name" + turn % 5_000).intern().length());
        FEATURES.put("multi-array", turn -> ((int[][]) (sink = new int[3][turn & 7])).length);
        FEATURES.put("weak-reference", turn -> (sink = new WeakReference<>(new Object())) == null ? 0 : 1);
        FEATURES.put("reflective-array", turn -> (Integer) Array.get(THREE, turn & 1));
        FEATURES.put("strict-math", turn -> (long) (100 * (Math.atan2(turn, 3) + Math.asin(0.3) + Math.tanh(turn & 3))));
        FEATURES.put("direct-buffer", turn -> ByteBuffer.allocateDirect(256).capacity());
        byte[] bytes = Features.class.getResourceAsStream("Features$Sample.class").readAllBytes();
        FEATURES.put("class-loading", turn -> new ClassLoader(null) {
            final Class<?> defined = defineClass(null, bytes, 0, bytes.length);
        }.defined.getConstructor().newInstance() == null ? 0 : 1);
    }

    static void threads() {
        FEATURES.put("monitor", turn -> { synchronized (LOCK) { LOCK.notifyAll(); return Thread.holdsLock(LOCK) ? 1 : 0; } });
        FEATURES.put("clock", turn -> System.nanoTime() > 0 ? 1 : 0);
        FEATURES.put("thread-start", turn -> { Thread thread = new Thread(); thread.start(); thread.join(); return 1; });
        BlockingQueue<Integer> there = new ArrayBlockingQueue<>(1), back = new ArrayBlockingQueue<>(1);
        daemon(() -> { while (true) back.put(there.take()); });
        FEATURES.put("thread-switch", turn -> { there.put(turn); return back.take(); });
    }

    static void inputAndOutput() throws Exception {
        Path path = Files.createTempFile("features", null);
        path.toFile().deleteOnExit();
        byte[] block = new byte[8_192], packed = new byte[9_000];
        for (int i = 0; i < block.length; i++) block[i] = (byte) (i * i >> 7);
        RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
        FileChannel channel = file.getChannel();
        file.write(block);
        FEATURES.put("file-stream", turn -> { file.seek(0); file.write(block); file.seek(0); return file.read(packed, 0, 8_192); });
        FEATURES.put("file-channel", turn -> channel.read(ByteBuffer.wrap(packed, 0, 4_096), 0));
        FEATURES.put("file-open", turn -> Files.readAllBytes(path).length + Files.size(path));
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        daemon(() -> { Socket peer = server.accept(); return peer.getInputStream().transferTo(peer.getOutputStream()); });
        Socket socket = new Socket(server.getInetAddress(), server.getLocalPort());
        FEATURES.put("socket", turn -> { socket.getOutputStream().write(block, 0, 100); return socket.getInputStream().readNBytes(packed, 0, 100); });
        Deflater deflater = new Deflater();
        Inflater inflater = new Inflater();
        FEATURES.put("zip", turn -> {
            deflater.reset();
            deflater.setInput(block);
            deflater.finish();
            inflater.reset();
            inflater.setInput(packed, 0, deflater.deflate(packed));
            return inflater.inflate(block);
        });
        FEATURES.put("checksum", turn -> { CRC32 crc = new CRC32(); crc.update(block, 0, 1_024); return crc.getValue(); });
        FEATURES.put("serialization", turn -> {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            new ObjectOutputStream(out).writeObject(new ArrayList<>(List.of("a", turn)));
            return new ObjectInputStream(new ByteArrayInputStream(out.toByteArray())).readObject().hashCode();
        });
    }

    static class Jni {
        static { System.loadLibrary("crossing"); }
        static native int add(int left, int right);
        static native int callBack(Sample sample, int value);
        static native String pass(String text, int[] array, ByteBuffer buffer);
        static native int lookUp(Sample sample);
    }

    static void jni() {
        Sample sample = new Sample();
        ByteBuffer buffer = ByteBuffer.allocateDirect(4);
        FEATURES.put("jni-call", turn -> Jni.add(turn, 1));
        FEATURES.put("jni-callback", turn -> Jni.callBack(sample, turn));
        FEATURES.put("jni-data", turn -> Jni.pass("some words", THREE, buffer).length());
        FEATURES.put("jni-look-up", turn -> Jni.lookUp(sample));
    }

    public static void main(String[] args) throws Throwable {
        language();
        threads();
        inputAndOutput();
        jni();
        if (args.length > 1) FEATURES.keySet().retainAll(List.of(args));
        for (var feature : FEATURES.entrySet()) {
            feature.getValue().use(0); // A first use may build machine code.
            long deadline = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9), best = Long.MAX_VALUE, sum;
            do {
                long start = System.nanoTime();
                sum = 0;
                for (int turn = 0; turn < 1_000; turn++) sum += feature.getValue().use(turn);
                best = Math.min(best, System.nanoTime() - start);
            } while (System.nanoTime() < deadline);
            System.out.println(feature.getKey() + " " + best / 1e3 + " " + sum);
        }
    }
}
