// flags: -Xmx24m
// truth: heap leak SuppressedErrors.firstFailure SuppressedErrors.connect
import java.io.IOException;

/** Each failed retry is added to the first failure. */
public class SuppressedErrors {
    static IOException firstFailure;

    static void connect(int attempt) throws IOException { throw new IOException("refused " + "x".repeat(300) + attempt); }

    static void retry(int attempt) {
        try {
            connect(attempt);
        } catch (IOException failure) {
            if (firstFailure == null) firstFailure = failure;
            else firstFailure.addSuppressed(failure);
        }
    }

    public static void main(String[] args) {
        for (int attempt = 0; attempt < 1_000_000; attempt++) retry(attempt);
    }
}
