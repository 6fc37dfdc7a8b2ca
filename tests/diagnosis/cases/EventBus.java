// flags: -Xmx24m
// truth: heap leak EventBus$Bus.handlers EventBus$Dialog.<init>
import java.util.*;

/** Dialogs register an inner-class listener, which keeps the whole dialog. */
public class EventBus {
    interface Handler { void on(String event); }

    static final class Bus {
        final Map<String, List<Handler>> handlers = new HashMap<>();

        void register(String topic, Handler handler) {
            handlers.computeIfAbsent(topic, key -> new ArrayList<>()).add(handler);
        }
    }

    static final class Dialog {
        final int[] pixels = new int[2_000];

        Dialog(Bus bus, String topic) {
            bus.register(topic, new Handler() {
                @Override public void on(String event) { pixels[0]++; }
            });
        }
    }

    static byte[][] icons = new byte[300][30_000];

    static int show(Bus bus, int n) { return new Dialog(bus, n % 2 == 0 ? "theme" : "locale").pixels.length; }

    public static void main(String[] args) {
        Bus bus = new Bus();
        long shown = 0;
        for (int n = 0; n < 50_000; n++) shown += show(bus, n);
        System.out.println(shown);
    }
}
