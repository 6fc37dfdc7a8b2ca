// flags: -Xss256k
// truth: stack overflow DeepList.length DeepList.report

/** A correct recursion over a list that is too long. */
public class DeepList {
    record Node(Node next) {}

    static int length(Node node) { return node == null ? 0 : 1 + length(node.next()); }

    static void report(Node head) { System.out.println(length(head)); }

    public static void main(String[] args) {
        Node head = null;
        for (int i = 0; i < 200_000; i++) head = new Node(head);
        report(head);
    }
}
