import java.util.ArrayList;
import java.util.List;

public class FillHeap {
    static class Item {}

    static final long[] LARGER_THAN_A_SEGMENT = new long[200_000];
    static double ratio = 0.25;

    public static void main(String[] args) {
        LARGER_THAN_A_SEGMENT[199_999] = -2;
        List<Item> items = new ArrayList<>();
        while (true) items.add(new Item());
    }
}
