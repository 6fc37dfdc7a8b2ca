// flags: -Xmx24m
// truth: heap leak CatchAll.FAILED CatchAll.charge
import java.util.*;

/** A server catches every error and carries on, while its list of failures fills the heap. */
public class CatchAll {
    static final List<Object> FAILED = new LinkedList<>();

    static void charge(int order) {
        byte[] request = new byte[20_000];
        if (order % 4 == 0) FAILED.add(request);
    }

    public static void main(String[] args) {
        int errors = 0;
        for (int order = 0; order < 20_000 && errors < 20; order++) {
            try {
                charge(order);
            } catch (Throwable error) {
                errors++;
            }
        }
    }
}
