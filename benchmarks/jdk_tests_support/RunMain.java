import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Runs a test as jtreg does: it ends when main returns, and fails if any of its threads ends in an exception. */
public class RunMain {
    public static void main(String[] args) throws Exception {
        Method main = Class.forName(args[0], false, ClassLoader.getSystemClassLoader()).getMethod("main", String[].class);
        main.setAccessible(true);
        ThreadGroup group = new ThreadGroup("MainThreadGroup") {
            @Override
            public void uncaughtException(Thread thread, Throwable error) {
                if (!(error instanceof ThreadDeath)) fail(error);
            }
        };
        Runnable test = new Runnable() { // A lambda would make every test pay for starting method handles.
            @Override
            public void run() {
                try {
                    main.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
                } catch (InvocationTargetException error) {
                    fail(error.getCause());
                } catch (IllegalAccessException error) {
                    fail(error);
                }
            }
        };
        Thread thread = new Thread(group, test, "MainThread");
        thread.start();
        thread.join();
        System.exit(0);
    }

    static void fail(Throwable error) {
        error.printStackTrace();
        System.exit(1);
    }
}
