// flags: -Xmx32m

import java.io.InputStream;
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.function.IntSupplier;

/** One class under several loaders, delegation, hidden classes, and unloading. */
public class Loaders {
    public static class Counter implements IntSupplier {
        static int count;
        public int getAsInt() { return ++count; }
    }

    static class Isolating extends ClassLoader {
        final List<String> asked = new ArrayList<>();
        Isolating() { super("isolating", Loaders.class.getClassLoader()); }
        Class<?> define(String name) { return defineClass(name, BYTES, 0, BYTES.length); }
        Class<?> loaded(String name) { return findLoadedClass(name); }
        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            asked.add(name);
            return name.equals(NAME) ? define(name) : super.loadClass(name, resolve);
        }
    }

    static final String NAME = "Loaders$Counter";
    static byte[] BYTES;

    static IntSupplier make(Class<?> type) throws Exception { return (IntSupplier) type.getConstructor().newInstance(); }

    static void attempt(java.util.concurrent.Callable<?> action) {
        try { System.out.println(action.call()); } catch (Throwable e) { System.out.println(e.getClass().getName()); }
    }

    static WeakReference<Class<?>> useAndDrop() throws Exception {
        IntSupplier counter = make(Class.forName(NAME, true, new Isolating()));
        for (int i = 0; i < 2000; i++) counter.getAsInt();
        System.gc();
        System.out.println("kept by its instance " + counter.getAsInt());
        return new WeakReference<>(counter.getClass());
    }

    public static void main(String[] args) throws Throwable {
        try (InputStream in = Loaders.class.getResourceAsStream(NAME + ".class")) { BYTES = in.readAllBytes(); }
        Isolating one = new Isolating(), two = new Isolating();
        Class<?> first = Class.forName(NAME, false, one), second = Class.forName(NAME, true, two);
        System.out.println((first == second) + " " + (first == Class.forName(NAME, true, one)) + " " + new TreeSet<>(one.asked));
        System.out.println(make(first).getAsInt() + " " + make(first).getAsInt() + " " + make(second).getAsInt() + " " + Counter.count);
        System.out.println(one.loaded("java.util.function.IntSupplier") + " " + one.loaded("java.util.BitSet") + " " + first.getModule().isNamed());
        attempt(() -> (Counter) make(first));
        attempt(() -> one.define(NAME));
        attempt(() -> one.define("Wrong"));
        attempt(() -> one.define("java.lang.Counter"));
        attempt(() -> Class.forName("Absent", true, one));
        attempt(() -> Class.forName("[[L" + NAME + ";", true, two).getClassLoader().getName());
        attempt(() -> String.class.getClassLoader() + " " + java.sql.Date.class.getClassLoader().getName() + " " + Loaders.class.getClassLoader().getName());

        MethodHandles.Lookup lookup = MethodHandles.lookup().defineHiddenClassWithClassData(BYTES, "data", true, MethodHandles.Lookup.ClassOption.NESTMATE);
        Class<?> hidden = lookup.lookupClass();
        System.out.println(hidden.isHidden() + " " + hidden.getName().startsWith(NAME + "/0x") + " " + hidden.getCanonicalName() + " " + hidden.getNestHost());
        System.out.println(make(hidden).getAsInt() + " " + Counter.count + " " + MethodHandles.classData(lookup, "_", String.class));
        attempt(() -> Class.forName(hidden.getName()));

        WeakReference<Class<?>> dropped = useAndDrop();
        for (int i = 0; i < 5 && dropped.get() != null; i++) System.gc();
        System.out.println("unloaded " + (dropped.get() == null));
    }
}
