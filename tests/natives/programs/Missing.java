import com.sun.nio.sctp.SctpChannel;
import com.sun.tools.attach.VirtualMachine;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.io.*;
import java.security.Security;
import java.util.concurrent.Callable;
import javax.imageio.ImageIO;
import javax.smartcardio.TerminalFactory;
import jdk.jfr.FlightRecorder;

/** Asks for parts of the JDK that need natives of their own, and prints the innermost cause of each failure. */
public class Missing {
    public static void main(String[] args) {
        ask("colours", () -> ColorSpace.getInstance(ColorSpace.CS_GRAY).toRGB(new float[] {0.5f}));
        BufferedImage image = new BufferedImage(4, 4, BufferedImage.TYPE_INT_RGB);
        ask("drawing", () -> { image.createGraphics().drawLine(0, 0, 3, 3); return image; });
        ask("jpeg", () -> ImageIO.write(image, "jpeg", new ByteArrayOutputStream()));
        ask("swing", () -> new javax.swing.JLabel("text").getPreferredSize());
        ask("attach", () -> VirtualMachine.attach("" + ProcessHandle.current().pid()));
        ask("recorder", FlightRecorder::getFlightRecorder);
        ask("cards", () -> TerminalFactory.getInstance("PC/SC", null));
        ask("pkcs11", () -> Security.getProvider("SunPKCS11").configure("--name=none\nlibrary=" + System.getProperty("java.home") + "/release"));
        ask("sctp", SctpChannel::open);
        ask("continuation", () -> Class.forName("jdk.internal.vm.Continuation"));
    }

    static void ask(String name, Callable<Object> use) {
        try {
            System.out.println(name + ": gave " + use.call());
        } catch (Throwable error) {
            while (error.getCause() != null) error = error.getCause();
            System.out.println(name + ": " + error);
        }
    }
}
