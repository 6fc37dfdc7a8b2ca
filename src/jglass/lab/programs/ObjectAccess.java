public class ObjectAccess {
    static class Node {
        Node next, previous, first;
    }

    public static void main(String[] args) {
        Node first = new Node(), last = first;
        for (int i = 0; i < 200_000; i++) {
            last.next = new Node();
            last.next.previous = last;
            last.next.first = first;
            last = last.next;
        }
        System.gc();
        long best = Long.MAX_VALUE;
        for (int round = 0; round < 200; round++) {
            long start = System.nanoTime();
            int hops = walk(first);
            long nanos = System.nanoTime() - start;
            best = Math.min(best, 1000 * nanos / hops);
        }
        System.out.println("picoseconds a hop: " + best);
    }

    static int walk(Node node) {
        int hops = 0;
        for (; node != null; node = node.next) hops++;
        return hops;
    }
}
