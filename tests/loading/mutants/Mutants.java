import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.*;

/** Defines, reflects on and runs damaged copies of a class, and counts what Java makes of them. Arguments: SEED COUNT. */
public class Mutants {
    static final class Loader extends ClassLoader {
        Class<?> define(byte[] code) { return defineClass(null, code, 0, code.length); }
    }

    static void exercise(byte[] code) throws Throwable {
        Class<?> mutant = new Loader().define(code);
        Objects.hash(mutant.toGenericString(), mutant.getDeclaredFields(), mutant.getDeclaredClasses(), mutant.getAnnotations(),
                mutant.getNestMembers(), mutant.getRecordComponents(), mutant.getPermittedSubclasses(), mutant.getEnclosingMethod(), mutant.getCanonicalName());
        Object instance = mutant.getConstructor().newInstance();
        for (Method method : mutant.getDeclaredMethods()) {
            Objects.hash(method.getParameters(), method.getAnnotations(), method.toGenericString());
            try {
                if (method.getParameterCount() == 1 && Modifier.isPublic(method.getModifiers())) method.invoke(instance, 2);
            } catch (InvocationTargetException e) {
                e.getCause().getStackTrace();
                e.getCause().getMessage();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] original = Mutants.class.getResourceAsStream("Victim.class").readAllBytes();
        Random random = new Random(Long.parseLong(args[0]));
        Map<String, Integer> outcomes = new TreeMap<>();
        for (int i = 0; i < Integer.parseInt(args[1]); i++) {
            byte[] code = original.clone();
            for (int n = 1 + random.nextInt(2); n > 0; n--) {
                int at = 8 + random.nextInt(code.length - 8);
                code[at] = (byte) (random.nextBoolean() ? random.nextInt(256) : code[at] + random.nextInt(7) - 3);
            }
            // A mutant may loop for ever, so it gets a thread that can be left behind.
            FutureTask<String> task = new FutureTask<>(() -> {
                try { exercise(code); return "ran"; } catch (Throwable e) { return e.getClass().getSimpleName(); }
            });
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
            thread.join(5_000);
            outcomes.merge(task.isDone() ? task.get() : "endless", 1, Integer::sum);
        }
        outcomes.forEach((outcome, count) -> System.out.println(outcome + " " + count));
    }
}
