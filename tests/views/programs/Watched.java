import java.nio.ByteBuffer;

public class Watched {
    static Object last;
    static ByteBuffer buffer = ByteBuffer.allocateDirect(3 << 20);

    public static void main(String[] args) throws Exception {
        Thread.currentThread().setName("[red]\033[2J");
        for (int line = 0; line < 40; line++) {
            for (int i = 0; i < 500; i++) {
                last = new byte[3 * 1024 - 16];
                last = new byte[1024 - 16];
            }
            System.out.print("line " + line);
            Thread.sleep(20);
            System.out.println(" \033[1mends\033[0m");
        }
        System.in.read();
        System.exit(7);
    }
}
