// flags: -Xmx32m
// truth: heap leak SharedFactory.ARCHIVE SharedFactory.page
import java.util.*;

/** The leak and a larger bystander come from the same line. */
public class SharedFactory {
    static final List<byte[]> MANUAL = new ArrayList<>();
    static final List<byte[]> ARCHIVE = new LinkedList<>();

    static byte[] page() { return new byte[4_000]; }

    static void print() {
        byte[] page = page();
        if (ARCHIVE.size() >= 0) ARCHIVE.add(page);
    }

    public static void main(String[] args) {
        for (int i = 0; i < 5_500; i++) MANUAL.add(page());
        for (int job = 0; job < 100_000; job++) print();
    }
}
