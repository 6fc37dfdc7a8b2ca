import java.lang.reflect.InvocationTargetException;
import java.net.*;
import java.nio.file.*;

/** Calls the static method m of the class T in each folder, and prints what it returns or throws. */
public class RunEach {
    public static void main(String[] folders) throws Exception {
        for (String folder : folders) {
            Object outcome;
            try (var loader = new URLClassLoader(new URL[] {Path.of(folder).toUri().toURL()})) {
                var method = loader.loadClass("T").getDeclaredMethod("m");
                method.setAccessible(true);
                outcome = method.invoke(null);
            } catch (Throwable e) {
                outcome = (e instanceof InvocationTargetException ? e.getCause() : e).getClass().getName();
            }
            System.out.println(Path.of(folder).getFileName() + ": " + outcome);
        }
    }
}
