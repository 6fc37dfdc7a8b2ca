// flags: -Xmx32m -XX:MaxMetaspaceSize=4m
// truth: healthy
import java.io.*;

/** Defines a class many times, and drops each loader. */
public class HotDeploy {
    public static final class Page {}

    static final class Version extends ClassLoader {
        Class<?> define(byte[] code) { return defineClass("HotDeploy$Page", code, 0, code.length); }
    }

    static Class<?> current;

    public static void main(String[] args) throws IOException {
        byte[] code = HotDeploy.class.getResourceAsStream("HotDeploy$Page.class").readAllBytes();
        for (int version = 0; version < 2_000; version++) current = new Version().define(code);
    }
}
