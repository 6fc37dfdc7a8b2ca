// flags: -Xmx32m

import java.lang.StackWalker.Option;
import java.lang.invoke.*;
import java.util.*;
import java.util.function.Supplier;

/** StackWalker and other views of the stack, through lambdas, reflection, method handles and hot inlined calls. */
public class Walking {
    static final StackWalker WALKER = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

    static class Callee { static Class<?> caller() { return WALKER.getCallerClass(); } }
    static class Caller { static Class<?> call() { return Callee.caller(); } }

    static List<String> frames() { return WALKER.walk(all -> all.map(f -> f.getMethodName() + ":" + f.getLineNumber() + "@" + f.getByteCodeIndex()).toList()); }
    static Object nest(int depth, Supplier<?> leaf) { return depth == 0 ? leaf.get() : nest(depth - 1, leaf); }
    static int inner(int n) { return n == 4999 ? frames().toString().hashCode() : n; }
    static int outer(int n) { return inner(n) + 1; }

    public static void main(String[] args) throws Throwable {
        System.out.println(nest(2, Walking::frames));
        System.out.println(nest(150, () -> WALKER.walk(all -> all.count())));
        System.out.println(nest(90, () -> WALKER.walk(all -> all.skip(92).map(Object::toString).toList())));
        System.out.println(Walking.class.getDeclaredMethod("frames").invoke(null));
        System.out.println((List<?>) MethodHandles.lookup().findStatic(Walking.class, "frames", MethodType.methodType(List.class)).invokeExact());
        WALKER.forEach(f -> System.out.println(f.getDeclaringClass() + " " + f.getMethodType() + f.getDescriptor() + f.getFileName() + f.isNativeMethod()));
        System.out.println(nest(0, () -> StackWalker.getInstance(Option.SHOW_HIDDEN_FRAMES).walk(all -> all.anyMatch(f -> f.getClassName().contains("$$Lambda")))));
        try { StackWalker.getInstance().getCallerClass(); } catch (UnsupportedOperationException e) { System.out.println("no class reference"); }
        try { WALKER.walk(all -> all).count(); } catch (IllegalStateException e) { System.out.println("stream closed"); }

        long sum = 0;
        for (int i = 0; i < 5000; i++) sum += outer(i) + (i % 50 == 0 && Caller.call() == Caller.class ? 1 : 0);
        System.out.println(sum + " " + Arrays.toString(Thread.currentThread().getStackTrace()));

        Thread parked = new Thread(() -> nest(1, () -> { while (!Thread.interrupted()) java.util.concurrent.locks.LockSupport.park(); return null; }));
        parked.start();
        while (parked.getState() != Thread.State.WAITING) Thread.yield();
        System.out.println(Arrays.stream(parked.getStackTrace()).filter(e -> e.getClassName().equals("Walking") || e.isNativeMethod()).map(e -> e.getMethodName() + ":" + e.getLineNumber()).toList() + " " + Thread.getAllStackTraces().containsKey(parked));
        parked.interrupt();
    }
}
