import net.sf.cglib.proxy.Enhancer;
import net.sf.cglib.proxy.MethodInterceptor;

public class CglibOom {
    static class OomObject {}

    public static void main(String[] args) {
        MethodInterceptor passOn = (object, method, arguments, proxy)
            -> proxy.invokeSuper(object, arguments);
        int made = 0;
        try {
            for (; made < 10_000; made++) {
                Enhancer enhancer = new Enhancer();
                enhancer.setSuperclass(OomObject.class);
                enhancer.setUseCache(Boolean.getBoolean("cache"));
                enhancer.setCallback(passOn);
                enhancer.create();
            }
        } finally {
            System.out.print("proxies ");
            System.out.println(made);
        }
    }
}
