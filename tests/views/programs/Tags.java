import java.nio.charset.StandardCharsets;

public class Tags {
    // </script><img src=x onerror=alert(1)>
    public static void main(String[] args) throws Exception {
        String tag = "</script><img src=x onerror=alert(1)>";
        Thread.currentThread().setName(tag);
        System.out.println(tag);
        // javac would refuse such a class name, so it is patched in.
        byte[] file = Tags.class.getResourceAsStream("Placeholder_________.class").readAllBytes();
        String text = new String(file, StandardCharsets.ISO_8859_1);
        byte[] renamed = text.replace("Placeholder_________", "<script>alert(1)<!--").getBytes(StandardCharsets.ISO_8859_1);
        Class<?> named = java.lang.invoke.MethodHandles.lookup().defineClass(renamed);
        Object instance = named.getDeclaredConstructor().newInstance();
        System.exit(3);
    }
}

class Placeholder_________ {
}
