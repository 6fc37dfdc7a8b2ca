import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class DirectMemoryOOM {
    public static void main(String[] args) throws Exception {
        Field first = Unsafe.class.getDeclaredFields()[0];
        first.setAccessible(true);
        Unsafe unsafe = (Unsafe) first.get(null);
        while (true) unsafe.allocateMemory(1024 * 1024);
    }
}
