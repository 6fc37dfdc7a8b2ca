import java.util.ArrayList;
import java.util.List;

public class ConstantPoolOom {
    public static void main(String[] args) {
        // The list keeps the strings: the pool alone would let them go.
        List<String> list = new ArrayList<>();
        try {
            for (int i = 0; ; i++) {
                list.add(String.valueOf(i).intern());
            }
        } catch (OutOfMemoryError e) {
            int count = list.size();
            list = null;
            System.out.println("strings " + count);
            throw e;
        }
    }
}
