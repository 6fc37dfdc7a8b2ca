/** Main goes on working among the threads that it has started. Never run this on HotSpot: it freezes the machine. */
public class CountedThreads extends Thread {
    static volatile int work;

    @Override
    public void run() {
        while (true) {}
    }

    public static void main(String[] args) {
        int count = 0;
        try {
            for (; ; count++) new CountedThreads().start();
        } catch (OutOfMemoryError e) {
            while (work < 100_000_000) work++;
            System.out.println(count);
            System.exit(0);
        }
    }
}
