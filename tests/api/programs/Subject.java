import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

public class Subject {
    static final List<byte[]> KEPT = new ArrayList<>();
    static ByteBuffer buffer;

    public static void main(String[] args) throws Throwable {
        switch (args[0]) {
            case "echo" -> {
                System.out.write(System.in.readAllBytes());
                System.out.println(String.join("|", List.of(args).subList(1, args.length)));
                System.err.println(System.getenv("WORD") + System.getProperty("word"));
                System.out.println(Files.exists(Path.of("here")));
                System.exit(5);
            }
            case "leak" -> {
                while (true) serve();
            }
            case "events" -> {
                buffer = ByteBuffer.allocateDirect(3 << 20);
                new Loader().define();
                System.gc();
                try {
                    recurse();
                } catch (StackOverflowError survived) {
                    System.out.println(args[1]);
                }
                Thread.currentThread().setName(args[1]);
                throw new IllegalStateException(args[1]);
            }
            case "hang" -> {
                System.out.println(new ProcessBuilder("sleep", "600").inheritIO().start().pid());
                System.out.println(ProcessHandle.current().pid());
                while (true) Thread.onSpinWait();
            }
            case "die" -> new ProcessBuilder("sh", "-c", "kill -KILL $PPID").start().waitFor();
        }
    }

    static void serve() {
        byte[] request = new byte[20_000];
        KEPT.add(new byte[request.length / 4]);
    }

    static void recurse() {
        recurse();
    }

    static class Guest {}

    static class Loader extends ClassLoader {
        void define() throws Exception {
            try (InputStream file = Subject.class.getResourceAsStream("Subject$Guest.class")) {
                byte[] bytes = file.readAllBytes();
                defineClass(null, bytes, 0, bytes.length);
            }
        }
    }
}
