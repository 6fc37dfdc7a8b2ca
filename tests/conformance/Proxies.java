// flags: -Xmx32m

import java.io.IOException;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** Dynamic proxies, and the annotations that are built on them. */
public class Proxies {
    @Retention(RetentionPolicy.RUNTIME) @Inherited
    @interface Tag { String value() default "none"; int[] sizes() default {1, 2}; Class<?> type() default void.class; ElementType kind() default ElementType.FIELD; }

    interface Service {
        long add(byte a, long b, double c);
        @Tag("method") String name(@Tag(sizes = 9) String prefix) throws IOException;
        int broken();
        void undeclared();
        default String greet() { return "hello " + add((byte) 1, 2, 3); }
    }
    @Tag(value = "parent", type = String[].class) static class Parent {}
    static class Child extends Parent {}

    static Object handle(Object proxy, Method method, Object[] args) throws Throwable {
        if (method.isDefault()) return InvocationHandler.invokeDefault(proxy, method, args);
        return switch (method.getName()) {
            case "add" -> (Byte) args[0] + (Long) args[1] + ((Double) args[2]).longValue();
            case "name", "undeclared" -> throw new IOException(method.getName());
            case "hashCode" -> 7;
            case "toString" -> "proxy of " + method.getDeclaringClass();
            default -> null;
        };
    }

    static Object proxy(Class<?>... types) { return Proxy.newProxyInstance(Proxies.class.getClassLoader(), types, Proxies::handle); }

    public static void main(String[] args) throws Exception {
        Service service = (Service) proxy(Service.class, Runnable.class);
        long sum = 0;
        for (int i = 0; i < 3000; i++) sum += service.add((byte) i, i, i / 2.0);
        ((Runnable) service).run();
        System.out.println(sum + " " + service + " " + service.hashCode() + " " + service.greet());
        try { service.name(""); } catch (IOException e) { System.out.println(e); }
        try { service.undeclared(); } catch (UndeclaredThrowableException e) { System.out.println(e.getCause()); }
        try { service.broken(); } catch (NullPointerException e) { System.out.println("null is no int"); }
        try { proxy(String.class); } catch (IllegalArgumentException e) { System.out.println(e); }
        System.out.println((service.getClass() == proxy(Service.class, Runnable.class).getClass()) + " " + service.getClass().getSuperclass()
                + " " + proxy(Runnable.class).getClass().getModule().isNamed() + " " + Proxy.isProxyClass(service.getClass()));

        Tag tag = Child.class.getAnnotation(Tag.class);
        Method name = Service.class.getMethod("name", String.class);
        System.out.println(tag.value() + Arrays.toString(tag.sizes()) + tag.type() + tag.kind() + tag.equals(Parent.class.getAnnotation(Tag.class)));
        System.out.println(name.getAnnotation(Tag.class).value() + ((Tag) name.getParameterAnnotations()[0][0]).sizes()[0] + Tag.class.getMethod("value").getDefaultValue());
    }
}
