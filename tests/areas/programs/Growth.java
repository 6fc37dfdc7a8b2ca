import java.lang.management.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;

/** Prints how much Metaspace grows, used and committed, as the classes of a jar are loaded and perhaps linked. */
public class Growth {
    static MemoryUsage metaspace() {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getName().equals("Metaspace")) return pool.getUsage();
        throw new AssertionError();
    }

    static ClassLoader load(Path jar, List<String> names, boolean link) throws Exception {
        ClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null);
        for (String name : names) {
            try {
                Class<?> loaded = Class.forName(name, false, loader);
                if (link) loaded.getDeclaredConstructors();
            } catch (LinkageError needsAnotherJar) {
                continue;
            }
        }
        return loader;
    }

    public static void main(String[] args) throws Exception {
        Path jar = Path.of(args[0]);
        List<String> names = new ArrayList<>();
        try (JarFile file = new JarFile(jar.toFile())) {
            for (JarEntry entry : Collections.list(file.entries()))
                if (entry.getName().endsWith(".class") && !entry.getName().contains("-"))
                    names.add(entry.getName().replace(".class", "").replace('/', '.'));
        }
        boolean link = args[1].equals("linked");
        List<ClassLoader> kept = new ArrayList<>(List.of(load(jar, names, link)));
        MemoryUsage before = metaspace();
        kept.add(load(jar, names, link));
        MemoryUsage after = metaspace();
        System.out.println(after.getUsed() - before.getUsed());
        System.out.println(after.getCommitted() - before.getCommitted());
        java.lang.ref.Reference.reachabilityFence(kept);
    }
}
