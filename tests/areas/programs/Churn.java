import java.nio.file.*;

/** Loads and drops classes, or starts and ends threads. Prints the resident pages after each tenth. */
public class Churn {
    public static class Page implements Runnable {
        static final String NAME = "page ".concat("one");
        int visits;

        public void run() {
            visits += NAME.length();
        }
    }

    static class PageLoader extends ClassLoader {
        Class<?> define(byte[] file) {
            return defineClass(null, file, 0, file.length);
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] file = Churn.class.getResourceAsStream("Churn$Page.class").readAllBytes();
        int count = Integer.parseInt(args[1]);
        for (int i = 1; i <= count; i++) {
            if (args[0].equals("classes")) {
                ((Runnable) new PageLoader().define(file).getConstructor().newInstance()).run();
            } else {
                Thread thread = new Thread(new Page());
                thread.start();
                thread.join();
            }
            if (i % (count / 10) == 0) System.out.println(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
        }
    }
}
