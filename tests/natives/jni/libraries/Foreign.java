import com.sun.jna.*;
import com.sun.jna.ptr.*;
import java.nio.ByteBuffer;
import java.util.*;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.xxhash.XXHashFactory;

/** JNA calls the C library and is called back, also from C's own thread. LZ4 works on arrays and direct buffers. */
public class Foreign {
    public interface Comparison extends Callback { int invoke(Pointer left, Pointer right); }
    public interface Start extends Callback { Pointer invoke(Pointer argument); }

    @Structure.FieldOrder({"quotient", "remainder"})
    public static class Division extends Structure implements Structure.ByValue { public int quotient, remainder; }

    public interface C extends Library {
        int snprintf(byte[] buffer, long size, String format, Object... arguments);
        void qsort(Pointer base, long count, long size, Comparison comparison);
        Division div(int dividend, int divisor);
        int close(int descriptor) throws LastErrorException;
        int pthread_create(LongByReference thread, Pointer attributes, Start start, Pointer argument);
        int pthread_join(long thread, PointerByReference result);
    }

    static native double ldexp(double fraction, int exponent);

    static void jna() {
        C c = Native.load("c", C.class);
        byte[] text = new byte[50];
        System.out.println(c.snprintf(text, text.length, "%s %d %.2f", "pi", 3, Math.PI) + " " + Native.toString(text));
        Memory numbers = new Memory(400);
        numbers.write(0, new Random(1).ints(100, 0, 1000).toArray(), 0, 100);
        c.qsort(numbers, 100, 4, (left, right) -> left.getInt(0) - right.getInt(0));
        System.out.println(Arrays.toString(numbers.getIntArray(0, 10)) + " " + c.div(17, 5).remainder);
        try {
            c.close(-1);
        } catch (LastErrorException e) {
            System.out.println(e.getErrorCode());
        }
        Start start = argument -> argument.share(4);
        LongByReference thread = new LongByReference();
        PointerByReference result = new PointerByReference();
        c.pthread_create(thread, null, start, numbers);
        c.pthread_join(thread.getValue(), result);
        java.lang.ref.Reference.reachabilityFence(start);
        System.out.println(result.getValue().getInt(0));
        Native.register("c");
        System.out.println(ldexp(0.75, 4));
    }

    static void lz4() {
        byte[] data = Arrays.toString(new Random(2).ints(20_000, 0, 20).toArray()).getBytes();
        LZ4Factory lz4 = LZ4Factory.nativeInstance();
        byte[] packed = lz4.fastCompressor().compress(data);
        ByteBuffer unpacked = ByteBuffer.allocateDirect(data.length);
        lz4.safeDecompressor().decompress(ByteBuffer.wrap(packed), unpacked);
        System.out.println(lz4 + " " + packed.length + " " + unpacked.flip().equals(ByteBuffer.wrap(data)));
        System.out.println(XXHashFactory.nativeInstance().hash64().hash(unpacked, 7));
    }

    public static void main(String[] args) {
        jna();
        lz4();
    }
}
