/** Its threads allocate 16, 32 and 8 MB, by paths that meet in one method. */
public class Allocating {
    static volatile Object sink;

    static void make(int size) { sink = new byte[size - 16]; }
    static void small() { make(32); }
    static void large() { make(64); }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 500_000; i++) {
            small();
            large();
        }
        Thread thread = new Thread(() -> sink = new long[1_000_000]);
        thread.start();
        thread.join();
    }
}
