// flags: -Xms256m -Xmx256m

import java.util.*;

/** Sorting primitives, and objects through chained comparators. */
public class Sorting {
    record Person(String name, int age, double score) {}

    static long work() {
        Random random = new Random(3);
        int[] numbers = random.ints(100_000).toArray();
        Arrays.sort(numbers);
        List<Person> people = new ArrayList<>();
        for (int i = 0; i < 30_000; i++) people.add(new Person("p" + random.nextInt(500), random.nextInt(80), random.nextDouble()));
        people.sort(Comparator.comparingInt(Person::age).thenComparing(Person::name).thenComparingDouble(Person::score));
        return Arrays.hashCode(numbers) * 31L + people.get(777).name().hashCode();
    }

    public static void main(String[] args) {
        Timing.run(args, Sorting::work);
    }
}
