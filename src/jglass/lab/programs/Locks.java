public class Locks {
    static class Counter {
        int value;

        synchronized int add(int amount) {
            return value += amount;
        }
    }

    static long sum(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += new Counter().add(i);
        }
        return sum;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 2000; i++) sum(10_000); // makes it hot
        long start = System.nanoTime();
        sum(10_000_000);
        long picoseconds = (System.nanoTime() - start) / 10_000;
        System.out.print("picoseconds an operation: ");
        System.out.println(picoseconds);
    }
}
