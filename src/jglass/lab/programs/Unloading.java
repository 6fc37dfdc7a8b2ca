import java.lang.ref.WeakReference;

public class Unloading {
    public static class Plugin {}

    static class PluginLoader extends ClassLoader {
        Class<?> define(byte[] file) {
            return defineClass(null, file, 0, file.length);
        }
    }

    static Object held, garbage;
    static WeakReference<Class<?>> plugin;

    public static void main(String[] args) throws Exception {
        byte[] file = Unloading.class
            .getResourceAsStream("Unloading$Plugin.class").readAllBytes();
        plugin = new WeakReference<>(new PluginLoader().define(file));
        held = plugin.get().getConstructor().newInstance();
        collect("instance held");
        held = plugin.get().getClassLoader();
        collect("loader held");
        held = plugin.get();
        collect("Class held");
        held = null;
        for (int i = 0; i < 1000; i++) garbage = new byte[64 * 1024];
        show("young collections");
        collect("nothing held");
    }

    static void collect(String when) {
        System.gc();
        show(when);
    }

    static void show(String when) {
        System.out.println(when + ", loaded: " + !plugin.refersTo(null));
    }
}
