import java.io.*;
import java.util.*;

/** Defines and links each class file of a batch in a loader of its own, and prints the outcome. None of them runs. */
public class Judge extends ClassLoader {
    final Set<String> requested = new TreeSet<>();

    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
        requested.add(name.replace('.', '/'));
        return super.loadClass(name);
    }

    public static void main(String[] args) throws IOException {
        try (var batch = new DataInputStream(new BufferedInputStream(new FileInputStream(args[0])))) {
            while (batch.available() > 0) {
                byte[] data = batch.readNBytes(batch.readInt());
                try {
                    var loader = new Judge();
                    loader.defineClass(null, data, 0, data.length).getFields();
                    System.out.println(args.length > 1 ? "ok " + String.join(" ", loader.requested) : "ok");
                } catch (LinkageError | SecurityException e) {
                    System.out.println(e.toString().lines().findFirst().get().replaceAll("[^ -~]", "?"));
                }
            }
        }
    }
}
