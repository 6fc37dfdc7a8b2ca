// flags: -Xmx24m
// truth: heap leak WeakValues.STYLES WeakValues.styleOf
import java.util.*;

/** The values of a WeakHashMap refer to their keys. */
public class WeakValues {
    static final class Widget {}
    record Style(Widget owner, float[] colours) {}

    static final Map<Widget, Style> STYLES = new WeakHashMap<>();

    static Style styleOf(Widget widget) {
        if (!STYLES.containsKey(widget)) STYLES.put(widget, new Style(widget, new float[300]));
        return STYLES.get(widget);
    }

    public static void main(String[] args) {
        for (int i = 0; i < 1_000_000; i++) styleOf(new Widget());
    }
}
