import java.util.concurrent.locks.LockSupport;

public class ThreadBudget {
    public static void main(String[] args) {
        int started = 0;
        try {
            while (true) {
                Thread thread = new Thread(() -> {
                    while (true) LockSupport.park();
                });
                thread.setDaemon(true);
                thread.start();
                started++;
            }
        } catch (OutOfMemoryError e) {
            System.out.println("threads " + started);
            System.out.println(e);
        }
    }
}
