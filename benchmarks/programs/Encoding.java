// flags: -Xms256m -Xmx256m

import java.nio.*;
import java.nio.charset.*;
import java.security.*;
import java.util.*;

/** Byte buffers, Base64, UTF-8 and a digest. */
public class Encoding {
    static long work() {
        ByteBuffer buffer = ByteBuffer.allocate(1 << 21);
        for (long n = 1; buffer.remaining() >= 14; n = n * 6364136223846793005L + 1) buffer.putLong(n).putInt((int) (n >> 40)).putShort((short) n);
        String text = Base64.getEncoder().encodeToString(buffer.array());
        byte[] encoded = ("\u00e9\u73bb" + text).getBytes(StandardCharsets.UTF_8);
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(Base64.getDecoder().decode(text));
            return ByteBuffer.wrap(digest).getLong() + new String(encoded, StandardCharsets.UTF_8).hashCode();
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) {
        Timing.run(args, Encoding::work);
    }
}
