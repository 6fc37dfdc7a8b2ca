// flags: -Xms256m -Xmx256m

import java.util.*;
import java.util.stream.*;

/** Stream pipelines with lambdas and collectors. */
public class Streams {
    enum Region { NORTH, SOUTH, EAST, WEST }
    record Order(int id, Region region, List<Integer> prices) {}

    static long work() {
        List<Order> orders = IntStream.range(0, 120_000)
                .mapToObj(i -> new Order(i, Region.values()[i * 7 % 4], List.of(i % 90, i % 1000, i % 13))).toList();
        Map<Region, Long> totals = orders.stream().filter(o -> o.id() % 5 != 0).collect(Collectors.groupingBy(
                Order::region, TreeMap::new, Collectors.summingLong(o -> o.prices().stream().mapToInt(p -> p).sum())));
        long distinct = orders.stream().flatMap(o -> o.prices().stream()).map(p -> p * 3).distinct().count();
        long squares = LongStream.range(0, 1_000_000).filter(n -> n % 3 == 0).map(n -> n * n).sum();
        return totals.toString().hashCode() + distinct + squares;
    }

    public static void main(String[] args) {
        Timing.run(args, Streams::work);
    }
}
