import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.Set;

public class JdkProxy {
    public static void main(String[] args) {
        Set<Class<?>> classes = new HashSet<>();
        int made = 0;
        for (; made < 100_000; made++) {
            Object proxy = Proxy.newProxyInstance(
                JdkProxy.class.getClassLoader(),
                new Class<?>[] {Runnable.class},
                (object, method, arguments) -> null);
            classes.add(proxy.getClass());
        }
        int count = classes.size();
        System.out.println("proxies " + made + ", classes " + count);
    }
}
