// flags: -Xmx24m
// truth: heap overflow BatchBuffer.pending BatchBuffer.stage
import java.util.*;

/** A field that is emptied after each batch, until one batch is too large. */
public class BatchBuffer {
    final List<long[]> pending = new ArrayList<>();

    void stage() { pending.add(new long[100]); }

    void commit() { pending.clear(); }

    public static void main(String[] args) {
        BatchBuffer writer = new BatchBuffer();
        for (int rows : new int[] {9_000, 4_000, 11_000, 6_000, 10_000, 90_000}) {
            for (int row = 0; row < rows; row++) writer.stage();
            writer.commit();
        }
    }
}
