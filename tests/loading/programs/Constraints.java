// flags: -Xmx32m

import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;

/** Two loaders with a class of one name must not pass it to each other; and threads that load at once get one class. */
public class Constraints {
    public static class Token { public long secret = 7; }
    public static class Api {
        public static Token shared;
        public static Token make() { return null; }
        public void take(Token token) {}
    }
    public interface Taker { void take(Token token); }
    public static class Calls implements Runnable { public void run() { new Token(); Api.make(); } }
    public static class Reads implements Runnable { public void run() { new Token(); Object value = Api.shared; } }
    public static class LoadsLater implements Runnable { public void run() { Api.make(); new Token(); } }
    public static class Overrides extends Api implements Runnable { public void take(Token token) {} public void run() { new Token(); } }
    public static class Base { public void take(Token token) { token.secret++; } }
    public static class Inherits extends Base implements Taker, Runnable { public void run() { new Token(); ((Taker) this).take(null); } }
    public static class LooksUp implements Runnable {
        public void run() {
            try { MethodHandles.lookup().findStaticGetter(Api.class, "shared", Token.class); }
            catch (ReflectiveOperationException e) { throw (LinkageError) e.getCause(); }
        }
    }

    /** Not parallel capable, and not synchronized either: the VM must lock it. */
    static class ChildFirst extends ClassLoader {
        final List<String> own;
        ChildFirst(String... own) { this.own = List.of(own); }

        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!own.contains(name.replace("Constraints$", ""))) return super.loadClass(name);
            try (var in = getResourceAsStream(name + ".class")) {
                byte[] data = in.readAllBytes();
                Thread.sleep(3);
                return defineClass(name, data, 0, data.length);
            } catch (Exception e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static String attempt(String name, ClassLoader loader) throws Exception {
        try {
            ((Runnable) Class.forName("Constraints$" + name, true, loader).getConstructor().newInstance()).run();
            return "ran";
        } catch (LinkageError | NullPointerException e) {
            return e instanceof LinkageError ? e.getMessage().split(":| for ")[0] : "ran";
        }
    }

    public static void main(String[] args) throws Exception {
        new Token();
        for (String name : List.of("Calls", "Reads", "LoadsLater", "Overrides", "Inherits", "LooksUp")) {
            System.out.println(name + ": " + attempt(name, new ChildFirst(name, "Token", "Base")) + ", " + attempt(name, new ChildFirst(name, "Base")));
        }
        ClassLoader contended = new ChildFirst("Token");
        Callable<Class<?>> load = () -> Class.forName("Constraints$Token", true, contended);
        ExecutorService pool = Executors.newFixedThreadPool(6);
        Set<Class<?>> classes = new HashSet<>();
        try { for (var each : pool.invokeAll(Collections.nCopies(6, load))) classes.add(each.get()); } finally { pool.shutdown(); }
        System.out.println(classes.size());
    }
}
