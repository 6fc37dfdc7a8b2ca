// flags: -Xmx32m
// truth: heap leak ShoppingCarts$Customer.viewed ShoppingCarts.view
import java.util.*;

/** Each of a fixed set of 300 customers remembers every page. The images are larger, and a bystander. */
public class ShoppingCarts {
    record View(long time, byte[] referrer) {}

    static final class Customer {
        final List<View> viewed = new ArrayList<>();
    }

    static final Map<Integer, Customer> CUSTOMERS = new HashMap<>();
    static final List<byte[]> IMAGES = new ArrayList<>();

    static int view(int request) {
        CUSTOMERS.get(request % 300).viewed.add(new View(request, new byte[400]));
        return IMAGES.get(request % IMAGES.size()).clone().length;
    }

    public static void main(String[] args) {
        for (int id = 0; id < 300; id++) CUSTOMERS.put(id, new Customer());
        for (int i = 0; i < 4_000; i++) IMAGES.add(new byte[4_000]);
        for (int request = 0; request < 500_000; request++) view(request);
    }
}
