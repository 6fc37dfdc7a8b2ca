// flags: -Xmx32m -XX:MaxDirectMemorySize=12m
// truth: direct overflow VideoFrames.reverse VideoFrames.decode
import java.nio.ByteBuffer;
import java.util.*;

/** Reversing a clip needs all its frames at once, and one clip is too long. */
public class VideoFrames {
    static ByteBuffer decode() { return ByteBuffer.allocateDirect(100_000); }

    static int reverse(int length) {
        List<ByteBuffer> frames = new ArrayList<>();
        for (int i = 0; i < length; i++) frames.add(decode());
        Collections.reverse(frames);
        return frames.size();
    }

    public static void main(String[] args) {
        for (int length : new int[] {20, 40, 900}) reverse(length);
    }
}
