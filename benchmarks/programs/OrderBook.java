// flags: -Xms256m -Xmx256m

import java.math.*;
import java.util.*;

/** Matches orders by price and time, and keeps the latest trades in a cache. */
public class OrderBook {
    static final class Order {
        final String trader;
        int quantity;
        Order(String trader, int quantity) { this.trader = trader; this.quantity = quantity; }
    }

    static long work() {
        NavigableMap<Integer, Deque<Order>> bids = new TreeMap<>(Comparator.reverseOrder()), asks = new TreeMap<>();
        Map<String, BigDecimal> turnover = new LinkedHashMap<>(16, 0.75f, true) {
            protected boolean removeEldestEntry(Map.Entry<String, BigDecimal> eldest) { return size() > 300; }
        };
        SplittableRandom random = new SplittableRandom(9);
        for (int i = 0; i < 60_000; i++) {
            boolean buys = random.nextBoolean();
            int price = 1_000 + random.nextInt(60);
            Order order = new Order("trader-" + random.nextInt(500), 1 + random.nextInt(20));
            for (var levels = (buys ? asks : bids).headMap(price, true).entrySet().iterator(); order.quantity > 0 && levels.hasNext(); ) {
                var level = levels.next();
                while (order.quantity > 0 && !level.getValue().isEmpty()) {
                    Order resting = level.getValue().peek();
                    int traded = Math.min(order.quantity, resting.quantity);
                    turnover.merge(resting.trader, BigDecimal.valueOf((long) traded * level.getKey(), 2), BigDecimal::add);
                    order.quantity -= traded;
                    if ((resting.quantity -= traded) == 0) level.getValue().poll();
                }
                if (level.getValue().isEmpty()) levels.remove();
            }
            if (order.quantity > 0) (buys ? bids : asks).computeIfAbsent(price, key -> new LinkedList<>()).add(order);
        }
        return turnover.toString().hashCode();
    }

    public static void main(String[] args) {
        Timing.run(args, OrderBook::work);
    }
}
