// flags: -Xmx64m -XX:MaxMetaspaceSize=4m
// truth: method-area leak ProxyPerLoader.STUBS ProxyPerLoader.stub
import java.lang.reflect.*;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;

/** Each stub gets a loader and a proxy class of its own, and is cached under a key that never repeats. */
public class ProxyPerLoader {
    static final Map<Object, List<?>> STUBS = new HashMap<>();

    static List<?> stub() {
        ClassLoader loader = new URLClassLoader(new URL[0]);
        return (List<?>) Proxy.newProxyInstance(loader, new Class<?>[] {List.class}, (proxy, method, given) -> 0);
    }

    static int call(String service) { return STUBS.computeIfAbsent(new StringBuilder(service), key -> stub()).size(); }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) call("prices");
    }
}
