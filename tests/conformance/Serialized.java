// flags: -Xmx32m

import java.io.*;
import java.util.*;
import java.util.function.IntUnaryOperator;
import java.util.zip.*;

/** Serialization to the very bytes: cycles, hooks, records, lambdas, and constructors that must not run. */
public class Serialized {
    static class Base { int made = 1; }
    static class Node extends Base implements Serializable {
        static final List<String> LOG = new ArrayList<>();
        final long id; final double weight; transient int cached = 9; Node next; float[] samples = {1.5f, Float.NaN};
        Node(long id) { this.id = id; weight = id / 3.0; made = 2; LOG.add("new"); }
        private void readObject(ObjectInputStream in) throws Exception { in.defaultReadObject(); LOG.add("read" + id); }
    }
    public static class Manual implements Externalizable {
        String text;
        public void writeExternal(ObjectOutput out) throws IOException { out.writeUTF("\u73bb\0\ud83d\ude00"); }
        public void readExternal(ObjectInput in) throws IOException { text = in.readUTF(); }
    }
    static class Single implements Serializable { static final Single ONE = new Single(); private Object readResolve() { return ONE; } }
    record Point(int x, String label, Thread.State state) implements Serializable {}

    static byte[] bytes(Object value) throws IOException {
        var buffer = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(buffer)) { out.writeObject(value); }
        return buffer.toByteArray();
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) throws Exception {
        var zipped = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(zipped)) { out.write(bytes(value)); }
        return (T) new ObjectInputStream(new GZIPInputStream(new ByteArrayInputStream(zipped.toByteArray()))).readObject();
    }

    public static void main(String[] args) throws Exception {
        Node ring = new Node(1);
        (ring.next = new Node(2)).next = ring;
        Node twin = copy(ring);
        System.out.println((twin.next.next == twin) + " " + twin.weight + " " + twin.cached + twin.made + Arrays.toString(twin.samples) + Node.LOG);
        CRC32 crc = new CRC32();
        crc.update(bytes(ring));
        System.out.println(crc.getValue() + " " + ObjectStreamClass.lookup(Node.class).getSerialVersionUID() + " " + ObjectStreamClass.lookup(int[][].class).getSerialVersionUID());
        System.out.println(copy(new Manual()).text.codePoints().boxed().toList() + " " + (copy(Single.ONE) == Single.ONE) + copy(new Point(1, "p", Thread.State.NEW)));
        System.out.println(copy(new TreeMap<>(Map.of("a", List.of(1L, 'c'), "b", EnumSet.of(Thread.State.BLOCKED), "c", java.math.BigDecimal.TEN.pow(30), "d", java.time.Duration.ofDays(2)))));
        int captured = args.length + 5;
        System.out.println(copy((IntUnaryOperator & Serializable) n -> n * captured).applyAsInt(3) + " " + copy(new Error("kept")).getStackTrace()[0]);
        try { bytes(new Object[] {new Base()}); } catch (NotSerializableException e) { System.out.println(e); }
    }
}
