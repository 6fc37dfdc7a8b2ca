// flags: -Xms256m -Xmx256m

import java.util.*;

/** Builds a prefix code for a text, and then packs and unpacks the text with it. */
public class Huffman {
    record Node(int weight, int symbol, Node zero, Node one) {}

    static void collect(Node node, String prefix, Map<Character, String> codes) {
        if (node.zero() == null) { codes.put((char) node.symbol(), prefix); return; }
        collect(node.zero(), prefix + "0", codes);
        collect(node.one(), prefix + "1", codes);
    }

    static long work() {
        Random random = new Random(5);
        StringBuilder text = new StringBuilder();
        while (text.length() < 200_000) text.append((char) (' ' + Math.abs(random.nextInt(48) + random.nextInt(48) - 47)));
        Map<Character, Integer> weights = new TreeMap<>();
        text.chars().forEach(c -> weights.merge((char) c, 1, Integer::sum));
        PriorityQueue<Node> queue = new PriorityQueue<>(Comparator.comparingInt(Node::weight).thenComparingInt(Node::symbol));
        weights.forEach((symbol, weight) -> queue.add(new Node(weight, symbol, null, null)));
        while (queue.size() > 1) {
            Node a = queue.poll(), b = queue.poll();
            queue.add(new Node(a.weight() + b.weight(), Math.min(a.symbol(), b.symbol()), a, b));
        }
        Map<Character, String> codes = new HashMap<>();
        collect(queue.peek(), "", codes);
        BitSet bits = new BitSet();
        int count = 0;
        for (int i = 0; i < text.length(); i++) for (char bit : codes.get(text.charAt(i)).toCharArray()) bits.set(count++, bit == '1');
        StringBuilder unpacked = new StringBuilder();
        Node node = queue.peek();
        for (int i = 0; i < count; i++) {
            node = bits.get(i) ? node.one() : node.zero();
            if (node.zero() == null) { unpacked.append((char) node.symbol()); node = queue.peek(); }
        }
        return unpacked.toString().hashCode() + count;
    }

    public static void main(String[] args) {
        Timing.run(args, Huffman::work);
    }
}
