import java.io.IOException;
import java.lang.annotation.*;
import java.util.List;
import java.util.function.Supplier;

/** One of each thing that a class file can record. */
public sealed interface Shapes<T> {
    long BIG = -1L << 40;
    float HALF = 0.5f;
    String TEXT = "\0é中😀\ud800";

    @Retention(RetentionPolicy.RUNTIME)
    @interface Note {
        Retention[] nested();
        int number();
    }

    record Box<T>(int width, List<T> items) implements Shapes<T> {}

    @Note(nested = {@Retention(RetentionPolicy.CLASS), @Retention(RetentionPolicy.SOURCE)}, number = 3)
    @Deprecated
    static Supplier<Object> make(int key, String[] words) throws IOException {
        int chosen = switch (key) { case -1 -> 1; case 0 -> 2; case 1 -> 4; default -> 3; };
        switch (key) { case -500: chosen++; case 70000: chosen += 1000; }
        try {
            return () -> new Object() {};
        } catch (IllegalStateException e) {
            throw new IOException("key " + chosen);
        }
    }
}
