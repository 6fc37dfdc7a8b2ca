// flags:
import java.util.*;
import java.util.concurrent.*;

/** Needs as many MiB of heap, and as many frames, as its input says. An executor would swallow either error. */
public class Needs {
    static int descend(int depth) { return depth == 0 ? 0 : descend(depth - 1) + 1; }

    public static void main(String[] args) throws Exception {
        Scanner input = new Scanner(System.in);
        int mebibytes = input.nextInt(), depth = input.nextInt();
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.submit(() -> {
            byte[][] kept = new byte[mebibytes * 16][];
            for (int i = 0; i < 4 * kept.length; i++) kept[i % kept.length] = new byte[64 << 10];
            System.out.println("done " + descend(depth));
        });
        pool.shutdown();
    }
}
