// flags: -Xmx24m
// truth: healthy

/** Asks for a large buffer, and makes do with a smaller one. */
public class Fallback {
    static byte[] largest(int size) {
        while (true) {
            try {
                return new byte[size];
            } catch (OutOfMemoryError tooLarge) {
                size /= 2;
            }
        }
    }

    public static void main(String[] args) {
        byte[] kept = new byte[10 << 20];
        for (int i = 0; i < 10; i++) largest(1 << 28);
        System.out.println(kept.length);
    }
}
