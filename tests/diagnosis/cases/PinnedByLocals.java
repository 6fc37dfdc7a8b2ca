// flags: -Xmx64m -XX:MaxMetaspaceSize=4m
// truth: method-area leak PinnedByLocals$Plugin.CURRENT PinnedByLocals.redeploy
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.util.*;

/** Each deployment leaves one of its objects in a thread-local. */
public class PinnedByLocals {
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

    public static final class Plugin {
        static final ThreadLocal<Plugin> CURRENT = new ThreadLocal<>();

        public Plugin() { CURRENT.set(this); }
    }

    static void redeploy() throws Exception { new Sandbox().start("PinnedByLocals$Plugin"); }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 600; i++) redeploy();
    }
}
