// flags: -Xms256m -Xmx256m

/** Allocation of short-lived trees. */
public class BinaryTrees {
    record Node(Node left, Node right) {
        static Node of(int depth) { return depth == 0 ? new Node(null, null) : new Node(of(depth - 1), of(depth - 1)); }
        int count() { return left == null ? 1 : 1 + left.count() + right.count(); }
    }

    static long work() {
        Node kept = Node.of(15);
        long sum = 0;
        for (int depth = 4; depth <= 12; depth += 4) {
            for (int i = 0; i < 1 << (20 - depth); i++) sum += Node.of(depth).count();
        }
        return sum + kept.count();
    }

    public static void main(String[] args) {
        Timing.run(args, BinaryTrees::work);
    }
}
