import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Serves orders for ever. The catalogue is large but steady; the receipts are never removed. */
public class Shop {
    record Receipt(long order, byte[] text) {}

    static final byte[][] CATALOGUE = new byte[4_000][4_000];
    static final Map<Long, Receipt> RECEIPTS = new HashMap<>();

    public static void main(String[] args) {
        for (long order = 0; ; order++) serve(order);
    }

    static void serve(long order) {
        byte[] page = render(CATALOGUE[(int) (order % CATALOGUE.length)]);
        RECEIPTS.put(order, new Receipt(order, Arrays.copyOf(page, 200)));
    }

    static byte[] render(byte[] article) {
        return new String(article).repeat(3).getBytes();
    }
}
