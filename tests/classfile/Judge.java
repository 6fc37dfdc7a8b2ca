import java.io.*;

/** Defines and links each class file of a batch in a loader of its own, and prints the outcome. None of them runs. */
public class Judge extends ClassLoader {
    public static void main(String[] args) throws IOException {
        try (var batch = new DataInputStream(new BufferedInputStream(new FileInputStream(args[0])))) {
            while (batch.available() > 0) {
                byte[] data = batch.readNBytes(batch.readInt());
                try {
                    new Judge().defineClass(null, data, 0, data.length).getFields();
                    System.out.println("ok");
                } catch (LinkageError | SecurityException e) {
                    System.out.println(e.toString().lines().findFirst().get().replaceAll("[^ -~]", "?"));
                }
            }
        }
    }
}
