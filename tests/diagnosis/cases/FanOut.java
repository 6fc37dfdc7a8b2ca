// flags: -Xmx32m -Xss8m --process-memory 512m
// truth: threads overflow FanOut.fetchAll FanOut.fetchAll
import java.util.*;

/** A thread for each of too many downloads, all of which would finish. */
public class FanOut {
    static void download() {
        try {
            Thread.sleep(3_000);
        } catch (InterruptedException stopped) {
            return;
        }
    }

    static void fetchAll(int count) throws InterruptedException {
        List<Thread> workers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Thread worker = new Thread(FanOut::download, "download-" + i);
            worker.setDaemon(true);
            worker.start();
            workers.add(worker);
        }
        for (Thread worker : workers) worker.join();
    }

    public static void main(String[] args) throws Exception { fetchAll(200); }
}
