// flags: -Xss256k
// truth: stack overflow NestedJson.value NestedJson.parse
import java.util.concurrent.*;

/** A parser meets deep input inside a pool, and its future is never read. */
public class NestedJson {
    static int at;

    static int value(String text) { return text.charAt(at) == '[' ? array(text) : 0; }

    static int array(String text) {
        at++;
        return 1 + value(text);
    }

    static int parse(String text) { return value(text); }

    public static void main(String[] args) {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        pool.submit(() -> parse("[".repeat(200_000) + "0"));
        pool.shutdown();
    }
}
