// flags: -Xmx64m -XX:MaxMetaspaceSize=4m
// truth: method-area leak PinnedByThreads$Plugin.<init> PinnedByThreads.redeploy
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.util.*;

/** Each deployment starts a thread that nobody stops. */
public class PinnedByThreads {
    static final class Sandbox extends ClassLoader {
        Object start(String name) throws Exception {
            for (Class<?> api : List.of(List.class, Deque.class, NavigableMap.class, NavigableSet.class)) {
                Proxy.newProxyInstance(this, new Class<?>[] {api}, (proxy, method, args) -> null);
            }
            try (InputStream in = getSystemResourceAsStream(name + ".class")) {
                byte[] code = in.readAllBytes();
                return defineClass(name, code, 0, code.length).getConstructor().newInstance();
            }
        }
    }

    public static final class Plugin implements Runnable {
        public Plugin() {
            Thread watcher = new Thread(this, "watcher");
            watcher.setDaemon(true);
            watcher.start();
        }

        @Override public void run() {
            while (true) java.util.concurrent.locks.LockSupport.park();
        }
    }

    static void redeploy() throws Exception { new Sandbox().start("PinnedByThreads$Plugin"); }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 600; i++) redeploy();
    }
}
