import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class UnsafeOom {
    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredFields()[0];
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        int taken = 0;
        try {
            for (; ; taken += 100) unsafe.allocateMemory(100 << 20);
        } finally {
            System.out.println("MiB " + taken);
        }
    }
}
