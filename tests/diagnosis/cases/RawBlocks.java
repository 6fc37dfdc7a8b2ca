// flags: -Xmx32m -XX:MaxDirectMemorySize=16m
// truth: direct leak RawBlocks.compress RawBlocks.compress
import sun.misc.Unsafe;

/** Native memory is not freed on an early return. */
public class RawBlocks {
    static Unsafe unsafe;

    static long arena() { return unsafe.allocateMemory(10 << 20); }

    static void compress(int length) {
        long scratch = unsafe.allocateMemory(64 << 10);
        if (length % 3 == 0) return;
        unsafe.freeMemory(scratch);
    }

    public static void main(String[] args) throws Exception {
        java.lang.reflect.Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        arena();
        for (int length = 0; length < 3_000; length++) compress(length);
    }
}
