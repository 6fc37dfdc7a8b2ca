// flags: -Xms256m -Xmx256m

/** Recursive static calls. */
public class Calls {
    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    static int tak(int x, int y, int z) { return y >= x ? z : tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)); }

    static long work() { return fibonacci(33) * 31L + tak(24, 16, 8); }

    public static void main(String[] args) {
        Timing.run(args, Calls::work);
    }
}
