import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

public class DirectBuffers {
    public static void main(String[] args) {
        List<ByteBuffer> kept = new ArrayList<>();
        try {
            while (true) kept.add(ByteBuffer.allocateDirect(1024 * 1024));
        } finally {
            System.out.println("MiB " + kept.size());
        }
    }
}
