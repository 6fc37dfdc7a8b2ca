// flags: -Xmx32m
// truth: heap overflow SlurpedUpload.checksum SlurpedUpload.checksum
import java.io.*;
import java.util.*;

/** Reads a whole upload into memory, and one upload is huge. */
public class SlurpedUpload {
    static final Map<Integer, byte[]> THUMBNAILS = new HashMap<>();

    static InputStream upload(long size) {
        return new InputStream() {
            long left = size;

            public int read() { return left-- > 0 ? 1 : -1; }

            public int read(byte[] into, int from, int most) {
                int count = (int) Math.min(most, left);
                left -= count;
                return count > 0 || most == 0 ? count : -1;
            }
        };
    }

    static int checksum(InputStream in) throws IOException { return Arrays.hashCode(in.readAllBytes()); }

    public static void main(String[] args) throws IOException {
        for (int i = 0; i < 800; i++) THUMBNAILS.put(i, new byte[10_000]);
        for (int id = 0; id < 100; id++) checksum(upload(id == 60 ? 500_000_000 : 200_000));
    }
}
