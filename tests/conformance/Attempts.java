import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** For the programs that use the operating system: prints results and exceptions without what differs between runs. */
class Attempts {
    interface Action { void run() throws Exception; }

    static final Path FOLDER = temporaryFolder();

    static void show(String what, Callable<?> call) {
        Object result;
        try { result = call.call(); } catch (Throwable t) { result = t; }
        if (result instanceof Object[] array) result = java.util.Arrays.toString(array);
        System.out.println(what + ": " + String.valueOf(result).replace(FOLDER.toString(), "$DIR"));
    }

    static void attempt(String what, Action action) {
        show(what, () -> { action.run(); return "done"; });
    }

    /** Lets `blocking` block on another thread, and shows how it ends once `release` has been given that thread. */
    static void showReleased(String what, Callable<?> blocking, Release release) throws Exception {
        FutureTask<?> task = new FutureTask<>(blocking);
        Thread thread = new Thread(task);
        thread.start();
        Thread.sleep(60);
        boolean blocked = !task.isDone();
        release.run(thread);
        show(what + (blocked ? "" : " (never blocked)"), task::get);
    }

    interface Release { void run(Thread blocked) throws Exception; }

    private static Path temporaryFolder() {
        try {
            Path folder = Files.createTempDirectory("jg").toRealPath();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                try (var paths = Files.walk(folder)) {
                    paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
                } catch (IOException e) { throw new AssertionError(e); }
            }));
            return folder;
        } catch (IOException e) { throw new AssertionError(e); }
    }
}
