import java.util.*;

/** The third edition counts in a short, so there are only 65,536 strings. */
public class RuntimeConstantPoolOOM {
    public static void main(String[] args) {
        Set<String> set = new HashSet<String>();
        for (short i = 0; ; ) set.add(String.valueOf(i++).intern());
    }
}
