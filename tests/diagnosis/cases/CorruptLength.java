// flags: -Xmx32m
// truth: heap overflow CorruptLength.readFrame CorruptLength.readFrame
import java.util.*;

/** A length is read in the wrong byte order. */
public class CorruptLength {
    static final List<byte[]> RECENT = new ArrayList<>();

    static byte[] readFrame(int length) { return new byte[length]; }

    public static void main(String[] args) {
        for (int i = 0; i < 3_000; i++) RECENT.add(readFrame(i < 2_900 ? 3_000 : Integer.reverseBytes(0x0A01)));
    }
}
