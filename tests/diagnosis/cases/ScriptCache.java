// flags: -Xmx64m -XX:MaxMetaspaceSize=4m
// truth: method-area leak ScriptCache.METADATA ScriptCache.reload
import java.io.*;
import java.util.*;

/** A cache keyed by Class keeps the loader of every version of a script. */
public class ScriptCache {
    public static final class Script {
        public int run() { return 1; }
    }

    static final class Version extends ClassLoader {
        Class<?> define(byte[] code) { return defineClass("ScriptCache$Script", code, 0, code.length); }
    }

    static final Map<Class<?>, Integer> METADATA = new HashMap<>();

    static void reload(byte[] code) {
        Class<?> script = new Version().define(code);
        METADATA.computeIfAbsent(script, key -> key.getMethods().length);
    }

    public static void main(String[] args) throws IOException {
        byte[] code = ScriptCache.class.getResourceAsStream("ScriptCache$Script.class").readAllBytes();
        for (int version = 0; version < 20_000; version++) reload(code);
    }
}
