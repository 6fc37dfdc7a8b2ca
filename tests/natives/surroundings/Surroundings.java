import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;

/** Does what its first argument names, in surroundings that the test has set up. */
public class Surroundings {
    interface Work { void run() throws Exception; }

    /** Prints a line from another thread, which it can do only if `blocking` parks no more than its own. */
    static void announced(Work blocking) throws Exception {
        new Timer(true).schedule(new TimerTask() { public void run() { System.out.println("waiting"); } }, 100);
        blocking.run();
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "stdin" -> announced(() -> System.out.println(new Scanner(System.in).nextLine()));
            case "lock" -> {
                var channel = FileChannel.open(Path.of(args[1]), StandardOpenOption.WRITE);
                System.out.println(channel.tryLock());
                announced(() -> System.out.println(channel.lock().isValid()));
            }
            case "password" -> System.out.println(System.console().readPassword("password:").length);
            case "inherited" -> {
                var channel = (SocketChannel) System.inheritedChannel();
                channel.write(ByteBuffer.wrap(("" + ((InetSocketAddress) channel.getRemoteAddress()).getPort()).getBytes()));
            }
            case "descriptors" -> {
                var open = new ArrayList<Object>();
                while (open.size() < 200) open.add(new java.io.FileInputStream("/dev/null"));
                System.out.println(open.size());
            }
            default -> System.out.println(TimeZone.getDefault().getID());
        }
    }
}
