// flags: -Xms256m -Xmx256m

import java.time.*;
import java.util.*;
import java.util.stream.*;

/** Parses rows of text, and then groups, sorts and formats them. */
public class Reports {
    record Sale(LocalDate day, String city, String product, double amount) {}

    static final List<String> ROWS = IntStream.range(0, 20_000).mapToObj(i ->
            LocalDate.ofEpochDay(18_000 + i % 700) + ", city" + i * 7 % 50 + ",Product " + i % 13 + "," + (i * 37 % 9_000) / 100.0).toList();

    static Sale parse(String row) {
        String[] cells = row.split(",");
        return new Sale(LocalDate.parse(cells[0]), cells[1].trim().toUpperCase(Locale.ROOT), cells[2], Double.parseDouble(cells[3]));
    }

    static long work() {
        List<Sale> sales = ROWS.stream().map(Reports::parse).sorted(Comparator.comparing(Sale::city).thenComparing(Sale::day)).toList();
        Map<String, Map<Month, DoubleSummaryStatistics>> totals = sales.stream().filter(sale -> sale.day().getDayOfWeek() != DayOfWeek.SUNDAY)
                .collect(Collectors.groupingBy(Sale::city, TreeMap::new, Collectors.groupingBy(
                        sale -> sale.day().getMonth(), () -> new EnumMap<>(Month.class), Collectors.summarizingDouble(Sale::amount))));
        return totals.entrySet().stream().flatMap(city -> city.getValue().entrySet().stream().map(month ->
                String.format(Locale.ROOT, "%-8s %s %.2f", city.getKey(), month.getKey(), month.getValue().getAverage())))
                .collect(Collectors.joining("\n")).hashCode();
    }

    public static void main(String[] args) {
        Timing.run(args, Reports::work);
    }
}
