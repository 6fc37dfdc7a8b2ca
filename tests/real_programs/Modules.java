import java.awt.image.BufferedImage;
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.rmi.*;
import java.rmi.server.UnicastRemoteObject;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.logging.*;
import java.util.prefs.Preferences;
import javax.imageio.ImageIO;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.stream.*;

/** Uses the JDK's modules beyond java.base. */
public class Modules {
    public interface Echo extends Remote {
        String echo(String text) throws RemoteException;
    }

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> System.out.println(error));
        show(() -> {
            String sheet = "<o xsl:version='1.0' xmlns:xsl='http://www.w3.org/1999/XSL/Transform'><xsl:value-of select='sum(//b)'/></o>";
            StringWriter out = new StringWriter();
            TransformerFactory.newInstance().newTransformer(xml(sheet)).transform(xml("<a><b>1</b><b>2</b></a>"), new StreamResult(out));
            return out;
        });
        show(() -> {
            System.setProperty("java.rmi.server.hostname", "127.0.0.1");
            Echo server = text -> text + "!";
            Echo stub = (Echo) UnicastRemoteObject.exportObject(server, 0, null, port -> new ServerSocket(port, 5, InetAddress.getLoopbackAddress()));
            return stub.echo("remote") + UnicastRemoteObject.unexportObject(server, true);
        });
        show(() -> {
            System.setProperty("java.util.logging.SimpleFormatter.format", "%2$s: %5$s");
            FileHandler file = new FileHandler("log");
            file.setFormatter(new SimpleFormatter());
            Logger.getGlobal().addHandler(file);
            Logger.getGlobal().info("logged");
            file.close();
            return Files.readString(Path.of("log"));
        });
        show(() -> {
            System.setProperty("java.util.prefs.userRoot", ".");
            Preferences node = Preferences.userRoot().node("a");
            node.put("key", "value");
            node.flush();
            return Files.readString(Path.of(".java/.userPrefs/a/prefs.xml"));
        });
        show(() -> {
            try (var zip = FileSystems.newFileSystem(Path.of("a.zip"), Map.of("create", "true"))) {
                Files.writeString(zip.getPath("entry"), "zipped");
            }
            try (var zip = FileSystems.newFileSystem(Path.of("a.zip"))) {
                return Files.readString(zip.getPath("entry"));
            }
        });
        show(() -> {
            BufferedImage image = new BufferedImage(4, 4, BufferedImage.TYPE_INT_RGB);
            image.setRGB(1, 1, java.awt.Color.RED.darker().getRGB());
            ImageIO.write(image, "png", new File("a.png"));
            return ImageIO.read(new File("a.png")).getRGB(1, 1);
        });
    }

    static StreamSource xml(String text) { return new StreamSource(new StringReader(text)); }

    static void show(Callable<Object> use) throws Exception { System.out.println(use.call()); }
}
