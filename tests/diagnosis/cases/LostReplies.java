// flags: -Xmx32m -Xss8m --process-memory 512m
// truth: threads leak LostReplies.ask LostReplies.ask
import java.util.concurrent.*;

/** Each request's thread waits for a reply that never comes. */
public class LostReplies {
    static void ask(int id) throws InterruptedException {
        CompletableFuture<String> reply = new CompletableFuture<>();
        Thread waiter = new Thread(reply::join, "request-" + id);
        waiter.setDaemon(true);
        waiter.start();
        if (id % 2 == 0) reply.complete("ok");
        Thread.sleep(1);
    }

    public static void main(String[] args) throws Exception {
        for (int id = 0; id < 400; id++) ask(id);
    }
}
