// flags: -Xms256m -Xmx256m

import java.security.*;
import java.util.*;

/** Message digests of short and long inputs. */
public class Digests {
    static long work() {
        try {
            byte[] data = new byte[1 << 20];
            long sum = 0;
            for (String name : List.of("MD5", "SHA-1", "SHA-256")) {
                MessageDigest digest = MessageDigest.getInstance(name);
                byte[] hash = digest.digest(data);
                for (int i = 0; i < 20_000; i++) hash = digest.digest(hash);
                sum += Arrays.hashCode(hash);
            }
            return sum;
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) {
        Timing.run(args, Digests::work);
    }
}
