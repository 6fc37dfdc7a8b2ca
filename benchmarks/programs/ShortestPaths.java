// flags: -Xms256m -Xmx256m

import java.util.*;

/** Dijkstra's algorithm on lists and a priority queue. */
public class ShortestPaths {
    record Edge(int to, int cost) implements Comparable<Edge> {
        public int compareTo(Edge other) { return Integer.compare(cost, other.cost); }
    }

    static long work() {
        int size = 30_000;
        Random random = new Random(4);
        List<List<Edge>> graph = new ArrayList<>();
        for (int i = 0; i < size; i++) graph.add(new ArrayList<>());
        for (int i = 0; i < size * 6; i++) graph.get(i % size).add(new Edge(random.nextInt(size), 1 + random.nextInt(99)));
        BitSet settled = new BitSet();
        Queue<Edge> frontier = new PriorityQueue<>(List.of(new Edge(0, 0)));
        long sum = 0;
        for (Edge at; (at = frontier.poll()) != null; ) {
            if (settled.get(at.to)) continue;
            settled.set(at.to);
            sum += at.cost;
            for (Edge edge : graph.get(at.to)) if (!settled.get(edge.to)) frontier.add(new Edge(edge.to, at.cost + edge.cost));
        }
        return sum;
    }

    public static void main(String[] args) {
        Timing.run(args, ShortestPaths::work);
    }
}
