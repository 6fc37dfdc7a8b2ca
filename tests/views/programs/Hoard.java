import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Leaks objects of a class, in a thread, that are both named like tags. With an argument it stops in time. */
public class Hoard {
    static final List<Object> KEPT = new ArrayList<>(); // </script><img src=x onerror=alert(1)>
    static byte[] scratch;

    public static void main(String[] args) throws Exception {
        Thread.currentThread().setName("</script><img src=x onerror=alert(1)>");
        byte[] file = Hoard.class.getResourceAsStream("Unnamed_____________.class").readAllBytes();
        String text = new String(file, StandardCharsets.ISO_8859_1);
        byte[] renamed = text.replace("Unnamed_____________", "X<b>&amp<script><!--").getBytes(StandardCharsets.ISO_8859_1);
        var maker = java.lang.invoke.MethodHandles.lookup().defineClass(renamed).getDeclaredConstructor();
        for (int round = 0; args.length == 0 || round < 400; round++) {
            for (int i = 0; i < 10; i++) scratch = new byte[10_000];
            KEPT.add(maker.newInstance());
        }
    }
}

class Unnamed_____________ {
    final byte[] payload = new byte[10_000];
}
