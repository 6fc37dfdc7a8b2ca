// flags: -Xmx24m
// truth: heap leak NeverCompleted.closed NeverCompleted.request
import java.util.*;
import java.util.concurrent.*;

/** Every request hangs a callback on a future that completes only at shutdown. */
public class NeverCompleted {
    final CompletableFuture<Void> closed = new CompletableFuture<>();
    final List<String> routes = new ArrayList<>();

    int request(int id) {
        char[] body = new char[700];
        closed.thenRun(() -> Arrays.fill(body, ' '));
        return new byte[3_000].length;
    }

    void serve(int count) {
        for (int id = 0; id < count; id++) request(id);
    }

    public static void main(String[] args) {
        NeverCompleted client = new NeverCompleted();
        for (int i = 0; i < 9_000; i++) client.routes.add("/route/".repeat(100) + i);
        client.serve(200_000);
    }
}
