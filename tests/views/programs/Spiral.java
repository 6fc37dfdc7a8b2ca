public class Spiral {
    static int ping(int depth) { return pong(depth + 1) + 1; }

    static int pong(int depth) { return ping(depth + 1) + 1; }

    public static void main(String[] args) {
        ping(0);
    }
}
