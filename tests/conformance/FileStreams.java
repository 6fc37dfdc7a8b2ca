// flags: -Xmx32m
import java.io.*;
import java.util.*;

public class FileStreams extends Attempts {
    public static void main(String[] args) throws Exception {
        File dir = FOLDER.toFile(), file = new File(dir, "a"), missing = new File(dir, "no/such");
        show("missing", () -> new FileInputStream(missing));
        show("folder", () -> new FileInputStream(dir));
        show("folder, writing", () -> new FileOutputStream(dir + "/"));
        show("empty name", () -> new FileInputStream(""));
        show("long name", () -> new FileOutputStream(new File(dir, "x".repeat(300))));
        try (var out = new FileOutputStream(file)) {
            out.write(200); out.write("0123456789".getBytes(), 2, 6); out.getFD().sync();
            attempt("range", () -> out.write(new byte[4], 2, 3));
            attempt("null", () -> out.write(null, 0, 0));
        }
        try (var out = new FileOutputStream(file, true)) { out.write('z'); show("append", out.getChannel()::position); }
        var in = new FileInputStream(file);
        show("read", () -> List.of(in.available(), in.read(), in.skip(2), in.skip(-1), in.read(new byte[0]), new String(in.readAllBytes()), in.read(), in.skip(9), in.available()));
        show("before the start", () -> in.skip(-99));
        in.close();
        show("closed", in::read);
        show("closed", in::available);
        attempt("closed", in.getFD()::sync);
        try (var random = new RandomAccessFile(file, "rwd")) {
            random.seek(20); random.writeLong(-2); random.seek(20);
            show("random", () -> List.of(random.length(), random.readLong(), random.getFilePointer(), random.read()));
            random.setLength(3);
            show("shortened", () -> List.of(random.length(), random.getFilePointer()));
            attempt("negative length", () -> random.setLength(-1));
        }
        try (var random = new RandomAccessFile(file, "r")) { attempt("read only", () -> random.write(1)); }
        attempt("full", () -> new FileOutputStream("/dev/full").write(1));
        show("device", () -> List.of(new FileInputStream("/dev/zero").read(), new FileInputStream("/dev/null").available()));
        show("stdin", () -> List.of(System.in.available(), System.in.read()));
        show("kinds", () -> List.of(file.isFile(), file.isDirectory(), dir.isDirectory(), missing.exists(), missing.length(), missing.lastModified()));
        show("times", () -> List.of(file.setLastModified(1234567890123L), file.lastModified(), missing.setLastModified(1)));
        show("modes", () -> List.of(file.canExecute(), file.setExecutable(true), file.canExecute(), file.setReadOnly(), java.nio.file.Files.getPosixFilePermissions(file.toPath()).size()));
        show("create", () -> List.of(file.createNewFile(), new File(dir, "b").createNewFile(), new File(dir, "c/d").mkdirs(), dir.mkdir()));
        show("create", missing::createNewFile);
        show("rename", () -> List.of(file.renameTo(new File(dir, "e")), file.renameTo(missing), new File(dir, "c").delete(), new File(dir, "c/d").delete()));
        show("list", () -> new TreeSet<>(List.of(dir.list())) + " " + missing.list());
        java.nio.file.Files.createSymbolicLink(FOLDER.resolve("link"), FOLDER.resolve("c"));
        for (String path : List.of("link/x/../y", "link/..", "no/./such/..", "e/f")) show(path, new File(dir, path)::getCanonicalPath);
        show("root", new File("/../no-such-folder/..")::getCanonicalPath);
        show("space", () -> List.of(dir.getTotalSpace() >= dir.getFreeSpace(), dir.getUsableSpace() > 0, missing.getTotalSpace()));
        show("temporary", () -> File.createTempFile("p".repeat(300), null, dir).getName().length());

        File fifo = new File(dir, "fifo");
        new ProcessBuilder("mkfifo", fifo.getPath()).start().waitFor();
        byte[] large = new byte[300_000];
        new Random(1).nextBytes(large);
        showReleased("fifo", () -> Arrays.equals(large, new BufferedInputStream(new FileInputStream(fifo)).readNBytes(large.length)), thread -> {
            try (var out = new FileOutputStream(fifo)) { System.gc(); out.write(large); }
        });
        show("zone", () -> TimeZone.getDefault().getID());
        show("user", () -> { var unix = new com.sun.security.auth.module.UnixSystem(); return unix.getUid() + " " + unix.getUsername(); });
        new File(dir, ".java/.userPrefs").mkdirs();
        System.setProperty("java.util.prefs.userRoot", dir.getPath());
        var preferences = java.util.prefs.Preferences.userRoot().node("n");
        preferences.put("k", "v"); preferences.sync();
        show("preferences", () -> preferences.get("k", null));
    }
}
