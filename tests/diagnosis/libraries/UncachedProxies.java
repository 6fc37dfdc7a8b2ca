// flags: -XX:MaxMetaspaceSize=4m --add-opens=java.base/java.lang=ALL-UNNAMED
// truth: method-area leak UncachedProxies.wrap UncachedProxies.wrap
import net.sf.cglib.proxy.*;

/** The textbook's experiment: cglib, with its cache off, defines a class for each object. */
public class UncachedProxies {
    public static class Service {}

    static Object wrap() {
        Enhancer enhancer = new Enhancer();
        enhancer.setSuperclass(Service.class);
        enhancer.setUseCache(false);
        enhancer.setCallback((MethodInterceptor) (object, method, given, proxy) -> proxy.invokeSuper(object, given));
        return enhancer.create();
    }

    public static void main(String[] args) {
        while (true) wrap();
    }
}
