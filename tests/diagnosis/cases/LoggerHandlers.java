// flags: -Xmx24m
// truth: heap leak LoggerHandlers.LOG LoggerHandlers$Capture.<init>
import java.util.logging.*;

/** Each job adds a handler to a shared logger, and none is removed. */
public class LoggerHandlers {
    static final class Capture extends Handler {
        final char[] text = new char[8_000];

        public void publish(LogRecord record) {}

        public void flush() {}

        public void close() {}
    }

    static final Logger LOG = Logger.getLogger("jobs");

    static void run(int job) { LOG.addHandler(new Capture()); }

    public static void main(String[] args) {
        for (int job = 0; job < 50_000; job++) run(job);
    }
}
