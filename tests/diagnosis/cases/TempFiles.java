// flags: -Xmx16m
// truth: heap leak TempFiles.upload TempFiles.upload
import java.io.*;
import java.util.*;

/** File.deleteOnExit keeps every name until the VM ends. No file is ever made. */
public class TempFiles {
    static final List<long[]> QUOTAS = new ArrayList<>();

    static void upload(int id) throws IOException { new File("no-such-folder/" + "part/".repeat(60) + id).deleteOnExit(); }

    public static void main(String[] args) throws IOException {
        for (int i = 0; i < 1_000; i++) QUOTAS.add(new long[1_000]);
        for (int id = 0; id < 1_000_000; id++) upload(id);
    }
}
