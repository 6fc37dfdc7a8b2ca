// flags: -Xmx24m
// truth: heap leak ParserLocals$Parser.buffer ParserLocals$Parser.parse
import java.util.concurrent.*;

/** Each parser has a thread-local of its own, whose value refers back to it. */
public class ParserLocals {
    static final class Parser {
        final ThreadLocal<Object[]> buffer = new ThreadLocal<>();

        int parse() {
            buffer.set(new Object[] {this, new byte[6_000]});
            return 1;
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        try {
            for (int i = 0; i < 20_000; i++) pool.submit(() -> new Parser().parse()).get();
        } finally {
            System.exit(1);
        }
    }
}
