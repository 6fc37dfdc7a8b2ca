// flags: -Xmx24m
// truth: heap overflow GroupedOrders.summarise GroupedOrders.order
import java.util.*;
import java.util.stream.*;

/** A stream groups more than fits. */
public class GroupedOrders {
    record Order(int customer, long[] lines) {}

    static final List<String> COUNTRIES = IntStream.range(0, 5_000).mapToObj(i -> "c".repeat(800) + i).toList();

    static Order order(int id) { return new Order(id % 500, new long[30]); }

    static int summarise(int count) {
        Map<Integer, List<Order>> byCustomer =
                IntStream.range(0, count).mapToObj(GroupedOrders::order).collect(Collectors.groupingBy(Order::customer));
        return byCustomer.size();
    }

    public static void main(String[] args) {
        for (int count : new int[] {1_000, 20_000, 400_000}) System.out.println(summarise(count));
    }
}
