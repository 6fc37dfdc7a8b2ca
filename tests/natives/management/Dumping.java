import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;

public class Dumping {
    static Dumping[] kept = {new Dumping(), new Dumping(), new Dumping()};

    public static void main(String[] args) throws IOException {
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        new Dumping();
        ManagementFactory.getMemoryMXBean().setVerbose(true);
        bean.dumpHeap(args[0], true);
        ManagementFactory.getMemoryMXBean().setVerbose(false);
        System.gc();
        try {
            bean.dumpHeap(args[0], true);
        } catch (IOException e) {
            System.out.println(e.getMessage());
        }
    }
}
