// flags: -Xmx32m
import java.io.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;
import java.util.zip.*;

public class Compression extends Attempts {
    static ByteBuffer buffer(boolean direct, int size) { return direct ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size); }

    public static void main(String[] args) throws Exception {
        byte[] text = new byte[50_000], dictionary = "abcdabcdabce".getBytes();
        Random random = new Random(7);
        for (int i = 0; i < text.length; i++) text[i] = (byte) ('a' + random.nextInt(5));
        for (Checksum sum : List.of(new CRC32(), new Adler32(), new CRC32C())) {
            sum.update(-3); sum.update(text, 5, 999); sum.update(buffer(true, 99).put(text, 0, 99).position(9));
            show("checksum", sum::getValue);
        }
        for (int kinds = 0; kinds < 4; kinds++) {
            boolean directText = kinds % 2 == 0, directPacked = kinds < 2;
            ByteBuffer packed = buffer(directPacked, 60_000), unpacked = buffer(directText, text.length);
            Deflater deflater = new Deflater(9);
            deflater.setDictionary(buffer(directText, 12).put(dictionary).flip());
            deflater.setInput(buffer(directText, 20_000).put(text, 0, 20_000).flip());
            deflater.deflate(packed, Deflater.SYNC_FLUSH);
            deflater.setLevel(1); deflater.setStrategy(Deflater.HUFFMAN_ONLY);
            deflater.setInput(text, 20_000, 30_000); deflater.finish();
            while (!deflater.finished()) deflater.deflate(packed.limit(packed.position() + 700));
            Inflater inflater = new Inflater();
            inflater.setInput(packed.flip());
            show("dictionary", () -> List.of(inflater.inflate(unpacked), inflater.needsDictionary(), inflater.getAdler()));
            attempt("wrong dictionary", () -> inflater.setDictionary(new byte[3]));
            inflater.setDictionary(buffer(directPacked, 12).put(dictionary).flip());
            show("round trip", () -> List.of(inflater.inflate(unpacked), inflater.finished(), unpacked.flip().equals(ByteBuffer.wrap(text)), inflater.getAdler() == deflater.getAdler()));
            deflater.reset(); deflater.end(); inflater.reset();
            inflater.setInput(text);
            show("damaged", () -> inflater.inflate(new byte[9]));
            show("consumed", inflater::getBytesRead);
            inflater.end();
        }
        show("level", () -> new Deflater(12));
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) { out.write(text); }
        show("gzip", () -> Arrays.equals(text, new GZIPInputStream(new ByteArrayInputStream(bytes.toByteArray()), 7).readAllBytes()));
        show("cut short", () -> new GZIPInputStream(new ByteArrayInputStream(bytes.toByteArray(), 0, 99)).readAllBytes());
        Path jar = FOLDER.resolve("a.jar");
        try (var out = new JarOutputStream(Files.newOutputStream(jar), new Manifest())) { out.putNextEntry(new JarEntry("p/text")); out.write(text); }
        try (var zip = FileSystems.newFileSystem(jar)) { Files.copy(zip.getPath("p/text"), zip.getPath("copy")); }
        try (var file = new JarFile(jar.toFile())) { show("jar", () -> file.stream().map(entry -> entry + " " + entry.getCrc()).toList() + " " + file.getInputStream(file.getEntry("copy")).readAllBytes().length); }
    }
}
