import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Defines each class file of a batch, reflects on it and calls all its methods, whatever they throw. */
public class Exercise extends ClassLoader {
    static void attempt(Callable<?> work) {
        try { work.call(); } catch (Throwable e) { e.getMessage(); e.getStackTrace(); if (e.getCause() != null) e.getCause().getMessage(); }
    }

    static Object[] zeros(Executable executable) {
        return Arrays.stream(executable.getParameterTypes()).map(type -> type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : type.isInstance("") ? "text" : null).toArray();
    }

    static Object exercise(byte[] data) {
        Class<?> type = new Exercise().defineClass(null, data, 0, data.length);
        for (Callable<?> question : List.<Callable<?>>of(type::getAnnotations, type::getDeclaredClasses, type::getEnclosingMethod, type::getEnclosingClass, type::getSimpleName,
                type::getNestMembers, type::getPermittedSubclasses, type::getRecordComponents, type::toGenericString, type::getDeclaredFields)) attempt(question);
        Object[] instance = {null};
        for (var each : type.getDeclaredConstructors()) attempt(() -> { each.setAccessible(true); return instance[0] = each.newInstance(zeros(each)); });
        for (var each : type.getDeclaredMethods()) {
            attempt(() -> List.of(each.getAnnotations(), each.getParameters()));
            attempt(() -> { each.setAccessible(true); return each.invoke(instance[0], zeros(each)); });
        }
        return type;
    }

    @SuppressWarnings("deprecation")
    public static void main(String[] args) throws Exception {
        int count = 0;
        PrintStream out = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        try (var batch = new DataInputStream(new BufferedInputStream(new FileInputStream(args[0])))) {
            for (; batch.available() > 0; count++) {
                byte[] data = batch.readNBytes(batch.readInt());
                Thread thread = new Thread(null, () -> attempt(() -> exercise(data)), "mutant " + count, 1 << 17);
                thread.setDaemon(true);
                thread.start();
                thread.join(300);
                if (thread.isAlive()) thread.suspend();
            }
        }
        System.gc();
        out.println(count + " survived");
    }
}
