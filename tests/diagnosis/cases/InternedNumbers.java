// flags: -XX:PermSize=6m -XX:MaxPermSize=6m
// truth: method-area leak InternedNumbers.main InternedNumbers.main
import java.util.*;

/** The textbook's experiment: in JDK 6, interned strings fill the permanent generation. */
public class InternedNumbers {
    public static void main(String[] args) {
        List<String> list = new ArrayList<>();
        for (int i = 0; ; i++) list.add(String.valueOf(i).intern());
    }
}
