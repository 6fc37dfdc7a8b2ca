public class Turns {
    public static void main(String[] args) throws Exception {
        Thread left = new Thread(Turns::count, "left"), right = new Thread(Turns::count, "right");
        left.start();
        right.start();
        left.join();
        right.join();
        Thread.sleep(1);
    }

    static void count() {
        int total = 0;
        for (int i = 0; i < 10; i++) {
            total += i;
        }
    }
}
