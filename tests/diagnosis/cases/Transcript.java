// flags: -Xmx24m
// truth: heap leak Transcript.TEXT Transcript.record
import java.util.*;

/** A static StringBuilder that is never reset. */
public class Transcript {
    static final StringBuilder TEXT = new StringBuilder();
    static final List<long[]> TABLES = new ArrayList<>();

    static void record(int request) { TEXT.append("request ").append(request).append(" was served without errors\n"); }

    public static void main(String[] args) {
        for (int i = 0; i < 80; i++) TABLES.add(new long[10_000]);
        for (int request = 0; request < 5_000_000; request++) record(request);
    }
}
