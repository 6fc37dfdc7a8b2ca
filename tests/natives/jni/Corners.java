// flags: -Xmx32m
import java.util.*;
import java.util.function.*;

/** What libraries do beyond the plain use of the function table, through corners.c. */
public class Corners {
    static native Object call(Object target, Class<?> owner, String name, String descriptor, Object argument);
    static native Object callExactly(Object target, Class<?> owner, String name, String descriptor);
    static native Object callStatic(Class<?> owner, String name, String descriptor, Object argument);
    static native Class<?> find(String name);
    static native void hold(Object lock, boolean enters);
    static native String aboutTheVm();
    static native void sayFarewell();
    static native void keep(Object value);
    static native void crash(int how);

    static class Broken {
        static final int VALUE = Integer.parseInt("none");
    }

    static class Early { static String name() { return "early"; } }
    static class Late { static void pad() {} static String name() { return "late"; } }

    static void show(Supplier<Object> action) {
        try {
            System.out.println(Arrays.deepToString(new Object[] {action.get()}));
        } catch (Throwable e) {
            System.out.println(e.getClass());
        }
    }

    static synchronized void holdBeyond(Object lock) { hold(lock, true); }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("corners");
        while (List.of(args).contains("leak")) keep(new byte[2_000]);
        if (args.length > 0) crash(Integer.parseInt(args[0]));
        String text = "()Ljava/lang/String;", object = "()Ljava/lang/Object;";
        show(() -> call("x", Object.class, "getClass", "()Ljava/lang/Class;", null));
        show(() -> call(new int[] {1, 2}, int[].class, "clone", object, null));
        show(() -> call(List.of(1), Iterable.class, "toString", text, null));
        show(() -> call((Supplier<Object>) () -> "lambda", Supplier.class, "get", object, null));
        show(() -> call(new ArrayList<>(List.of(1)), ArrayList.class, "stream", "()Ljava/util/stream/Stream;", null) != null);
        show(() -> call("a", String.class, "concat", "(Ljava/lang/String;)Ljava/lang/String;", "b"));
        show(() -> callExactly(new ArrayList<>(), AbstractCollection.class, "iterator", "()Ljava/util/Iterator;"));
        show(() -> callStatic(Class.class, "forName", "(Ljava/lang/String;)Ljava/lang/Class;", "Corners"));
        show(() -> callStatic(Thread.class, "currentThread", "()Ljava/lang/Thread;", null) == Thread.currentThread());
        show(() -> callStatic(List.class, "of", "(Ljava/lang/Object;)Ljava/util/List;", 1));
        show(() -> callStatic(Corners.class, "find", "(Ljava/lang/String;)Ljava/lang/Class;", "[I"));
        show(() -> call("x", String.class, "length", "nonsense", null));
        for (String name : List.of("", "[", "I", "[V", "[Lno/Such;", "java/lang/String;", "Corners$Broken", "Corners$Broken")) show(() -> find(name));

        // C's texts lie at the same addresses each time, and later classes may take the records of unloaded ones.
        for (String name : List.of("toUpperCase", "toLowerCase", "toUpperCase")) show(() -> call("Aa", String.class, name, text, null));
        for (int i = 0; i < 6; i++) {
            Class<?> type = i % 2 == 0 ? Early.class : Late.class;
            byte[] code = type.getResourceAsStream(type.getName() + ".class").readAllBytes();
            Class<?> copy = new ClassLoader(null) { final Class<?> defined = defineClass(null, code, 0, code.length); }.defined;
            System.out.println(callStatic(copy, "name", text, null) + " " + callStatic(copy, "name", text, null));
            copy = null;
            System.gc();
        }

        Object lock = new Object();
        holdBeyond(lock);
        System.gc();
        Thread rival = new Thread(() -> { synchronized (lock) { System.out.println("rival"); } });
        rival.start();
        while (rival.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        System.out.println(Thread.holdsLock(lock) + " " + Thread.holdsLock(Corners.class));
        hold(lock, false);
        rival.join();

        System.out.println(aboutTheVm());
        sayFarewell();
    }
}
