public class SpinningThreads {
    static void dontStop() {
        while (true) {}
    }

    public static void main(String[] args) {
        int started = 0;
        try {
            while (true) {
                new Thread(SpinningThreads::dontStop).start();
                started++;
            }
        } finally {
            System.out.println("threads " + started);
        }
    }
}
