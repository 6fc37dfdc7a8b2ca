// flags: -Xmx24m
// truth: heap leak TraceBuffer.trace TraceBuffer.record
import java.io.*;
import java.util.*;

/** A trace is written into a buffer that nobody drains. The warm-up table is a bystander. */
public class TraceBuffer {
    static final ByteArrayOutputStream trace = new ByteArrayOutputStream();
    static final List<int[]> WARM = new ArrayList<>();

    static void record(int request) { trace.write(new byte[700], 0, 700); }

    static int render(int request) { return new byte[900_000].length; }

    public static void main(String[] args) {
        for (int i = 0; i < 500; i++) WARM.add(new int[4_000]);
        for (int request = 0; request < 1_000_000; request++) {
            record(request);
            if (request % 50 == 0) render(request);
        }
    }
}
