// flags: -Xint -Xmx8m
import java.util.*;

/** Runs out of memory, or grows, in the way that its argument names. */
public class Fates {
    static final List<byte[]> KEPT = new ArrayList<>();

    static void keep() { KEPT.add(new byte[10_000]); }

    static boolean tryHuge() {
        try {
            return new byte[1 << 30].length > 0;
        } catch (OutOfMemoryError refused) {
            return false;
        }
    }

    static void recover() {
        for (int attempt = 1; attempt <= 4; attempt++) {
            try {
                keep();
            } catch (OutOfMemoryError injected) {
                System.out.println("failed " + attempt);
            }
        }
    }

    static void serve(int mostKept) {
        for (int request = 0; request < 400; request++) {
            keep();
            if (KEPT.size() > mostKept) KEPT.remove(0);
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "survive" -> {
                for (int i = 0; i < 20; i++) tryHuge();
            }
            case "lose-a-thread" -> {
                new Thread(() -> {
                    while (true) keep();
                }, "filler\u001b[2J").start();
                Thread.sleep(Long.MAX_VALUE);
            }
            case "recover" -> recover();
            case "grow" -> serve(Integer.MAX_VALUE);
            default -> serve(100);
        }
    }
}
