// flags: -Xmx32m
import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.Random;
import java.util.zip.*;

/** Checksums and regular files, used often enough to be compiled, with their slow cases mixed in. */
public class HotFiles {
    static long checksums(byte[] data, ByteBuffer direct, int start, int size) {
        long sum = 0;
        for (Checksum checksum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) {
            checksum.update(data, start, size);
            checksum.update(size);
            checksum.update(direct.limit(start + size).position(start));
            sum = sum * 31 + checksum.getValue();
        }
        return sum;
    }

    static String files(File path, byte[] data, int turn) throws IOException {
        StringBuilder out = new StringBuilder();
        byte[] back = new byte[40];
        try (FileOutputStream file = new FileOutputStream(path, turn % 7 == 0)) {
            file.write(data, turn % 50, 30);
            file.write(data, 0, turn % 3);
            try { file.write(data, data.length, turn % 2); } catch (IndexOutOfBoundsException e) { out.append("bounds"); }
        }
        FileInputStream input = new FileInputStream(path);
        out.append(input.read(back, 5, 20)).append(input.read(back, 0, 0)).append(input.read(back)).append(input.read(back));
        input.close();
        try { input.read(back); } catch (IOException e) { out.append(e.getMessage()); }
        try (RandomAccessFile file = new RandomAccessFile(path, turn % 5 == 0 ? "r" : "rw")) {
            FileChannel channel = file.getChannel();
            file.seek(turn % 40);
            try { file.write(data, 3, 4); } catch (IOException e) { out.append(e.getMessage()); }
            if (turn % 5 != 0) out.append(channel.write(ByteBuffer.wrap(data, 9, 2))).append(channel.write(ByteBuffer.wrap(data, 7, 3), 1));
            out.append(channel.read(ByteBuffer.wrap(back), turn % 60)).append(channel.read(ByteBuffer.wrap(back, 0, 9)));
            out.append(file.read(back, 1, 8)).append(file.getFilePointer());
            file.seek(0xFFFFFFFFL);
            out.append(file.read(back));
        }
        return out + new String(back, "ISO-8859-1");
    }

    public static void main(String[] args) throws IOException {
        byte[] data = new byte[2_000];
        new Random(1).nextBytes(data);
        ByteBuffer direct = ByteBuffer.allocateDirect(data.length).put(data);
        File path = Files.createTempFile("hot", null).toFile();
        long checked = 0, read = 0;
        for (int turn = 0; turn < 700; turn++) {
            checked = checked * 31 + checksums(data, direct, turn % 17, turn);
            read = read * 31 + files(path, data, turn).hashCode();
        }
        path.delete();
        System.out.println(checked + " " + read);
    }
}
