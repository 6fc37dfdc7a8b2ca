// flags: -Xmx32m

import java.lang.reflect.Field;
import java.nio.*;
import sun.misc.Unsafe;

/** Unsafe on fields, arrays and native memory, with HotSpot's layout, across moving collections. */
@SuppressWarnings({"deprecation", "removal"})
public class UnsafeAccess {
    static class Mixed { byte b; long l; Object o; int i; char c; double d; boolean z; short s; float f; static int shared = 5; Mixed() { i = 99; } }
    static class Wider extends Mixed { byte more; }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe u = (Unsafe) field.get(null);
        for (String name : "b l o i c d z s f".split(" ")) System.out.print(name + u.objectFieldOffset(Mixed.class.getDeclaredField(name)) + " ");
        System.out.println(u.objectFieldOffset(Wider.class.getDeclaredField("more")) + " " + u.addressSize());
        for (Class<?> type : new Class<?>[] {byte[].class, char[].class, long[].class, Object[].class}) System.out.println(u.arrayBaseOffset(type) + " " + u.arrayIndexScale(type));

        Mixed m = (Mixed) u.allocateInstance(Mixed.class);
        long i = u.objectFieldOffset(Mixed.class.getDeclaredField("i")), l = u.objectFieldOffset(Mixed.class.getDeclaredField("l")), o = u.objectFieldOffset(Mixed.class.getDeclaredField("o"));
        System.out.println(m.i + " " + u.compareAndSwapInt(m, i, 1, 2) + u.compareAndSwapInt(m, i, 0, 3) + u.getAndSetInt(m, i, 4) + m.i);
        System.gc();
        long sum = 0;
        for (int n = 0; n < 6000; n++) {
            // Only this old object holds the young array, so a store that skips the barrier loses it.
            if (n % 2 == 0) u.putObject(m, o, new int[] {n}); else u.compareAndSwapObject(m, o, m.o, new int[] {n});
            sum += new byte[4000].length + ((int[]) u.getObjectVolatile(m, o))[0] + u.getAndAddLong(m, l, n);
        }
        Field shared = Mixed.class.getDeclaredField("shared");
        u.putInt(u.staticFieldBase(shared), u.staticFieldOffset(shared), 6);
        System.out.println(sum + " " + m.l + " " + Mixed.shared);

        byte[] bytes = new byte[24];
        long memory = u.allocateMemory(16);
        u.setMemory(memory, 16, (byte) 0x81);
        u.putDouble(memory + 8, Math.PI);
        memory = u.reallocateMemory(memory, 1 << 16);
        u.copyMemory(null, memory, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 3, 16);
        System.out.println(u.getByte(memory) + " " + u.getShort(memory) + " " + (int) u.getChar(memory) + " " + u.getFloat(memory + 12) + " " + u.getLong(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 5L));
        u.freeMemory(memory);
        ByteBuffer direct = ByteBuffer.allocateDirect(32).put(bytes).flip();
        int[] swapped = new int[6];
        direct.asIntBuffer().get(swapped);
        System.out.println(java.util.Arrays.toString(swapped) + direct.order(ByteOrder.LITTLE_ENDIAN).getDouble(11) + direct.mismatch(ByteBuffer.wrap(bytes)));
        try { u.allocateInstance(Number.class); } catch (InstantiationException e) { System.out.println(e); }
        try { u.allocateMemory(-1); } catch (IllegalArgumentException e) { System.out.println("negative size"); }
        try { u.throwException(new java.io.IOException("checked")); } catch (Exception e) { System.out.println(e); }
    }
}
