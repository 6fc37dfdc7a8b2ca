// flags: -Xms20m -Xmx20m
// truth: heap leak EndlessList.main EndlessList.main
import java.util.*;

/** The textbook's experiment. */
public class EndlessList {
    static final class Item {}

    public static void main(String[] args) {
        List<Item> items = new ArrayList<>();
        while (true) items.add(new Item());
    }
}
