// flags: -Xmx24m
// truth: heap overflow Gazetteer.PLACES Gazetteer.load
import java.util.*;

/** A table that is loaded once at start-up, and is too large. */
public class Gazetteer {
    static final Map<Integer, double[]> PLACES = new HashMap<>();

    static void load(int count) {
        for (int id = 0; id < count; id++) PLACES.put(id, new double[40]);
    }

    public static void main(String[] args) {
        load(150_000);
        System.out.println(PLACES.get(7).length);
    }
}
