// flags: -Xms256m -Xmx256m

/** Validation that throws now and then, through a few frames. */
public class Exceptions {
    static final class Invalid extends Exception { Invalid(String message) { super(message); } }
    static long attempts;

    static int check(int n, int depth) throws Invalid {
        if (depth > 0) return check(n, depth - 1) + 1;
        if (n % 40 == 0) throw new Invalid("a multiple of forty");
        return n & 7;
    }

    static long work() {
        long sum = attempts = 0;
        for (int i = 0; i < 1_000_000; i++) {
            try { sum += check(i, 3); } catch (Invalid e) { sum += e.getMessage().length(); } finally { attempts++; }
        }
        return sum + attempts;
    }

    public static void main(String[] args) {
        Timing.run(args, Exceptions::work);
    }
}
