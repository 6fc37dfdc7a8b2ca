import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.SynchronousQueue;

/** Calls the C library through java.lang.foreign, and is called back. */
class Foreign {
    static final Linker linker = Linker.nativeLinker();
    static final Arena arena = Arena.ofAuto();

    static MethodHandle c(String name, FunctionDescriptor type, Linker.Option... options) {
        return linker.downcallHandle(linker.defaultLookup().find(name).orElseThrow(), type, options);
    }

    static MemorySegment stub(String name, FunctionDescriptor type) throws Exception {
        return linker.upcallStub(MethodHandles.lookup().findStatic(Foreign.class, name, type.toMethodType()), type, arena);
    }

    static MemorySegment text(String text) {
        return arena.allocate(64, 8).copyFrom(MemorySegment.ofArray(text.getBytes()));
    }

    static int compare(MemorySegment left, MemorySegment right) {
        System.gc();
        return left.get(JAVA_BYTE, 0) - right.get(JAVA_BYTE, 0);
    }

    static MemorySegment started(MemorySegment argument) {
        try {
            System.out.println(Thread.currentThread().isDaemon() + " " + c("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT)).invoke(-3));
        } catch (Throwable error) {
            System.out.println(error);
        }
        return argument;
    }

    public static void main(String[] args) throws Throwable {
        System.out.println(c("pow", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE)).invoke(2.0, 0.5));
        var quotient = (MemorySegment) c("div", FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_INT, JAVA_INT), JAVA_INT, JAVA_INT)).invoke(arena, 17, 5);
        System.out.println(Arrays.toString(quotient.toArray(JAVA_INT)));

        MemorySegment buffer = text("");
        var printing = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT, JAVA_DOUBLE);
        long length = (int) c("sprintf", printing, Linker.Option.firstVariadicArg(2)).invoke(buffer, text("%d, %.1f"), 94, 2.5);
        var comparing = FunctionDescriptor.of(JAVA_INT, ADDRESS.withTargetLayout(JAVA_BYTE), ADDRESS.withTargetLayout(JAVA_BYTE));
        c("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS)).invoke(buffer, length, 1L, stub("compare", comparing));
        System.out.println(new String(buffer.asSlice(0, length).toArray(JAVA_BYTE)));

        MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
        System.out.println(c("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno")).invoke(errno, -1) + " " + errno.get(JAVA_INT, 0));

        // Main waits in C for a thread of C's, which needs Java to run.
        MemorySegment thread = text(""), body = stub("started", FunctionDescriptor.of(ADDRESS, ADDRESS));
        c("pthread_create", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG)).invoke(thread, MemorySegment.NULL, body, 42L);
        c("pthread_join", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, ADDRESS)).invoke(thread.get(JAVA_LONG, 0), buffer);
        System.out.println(buffer.get(JAVA_LONG, 0));

        MethodHandle abs = c("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
        var answers = new SynchronousQueue<Object>();
        for (int i = 0; i < 200; i++) {
            Thread.startVirtualThread(() -> {
                try { answers.put(abs.invoke(-1)); Thread.sleep(1_000_000); } catch (Throwable e) { System.out.println(e); }
            });
            answers.take();
        }
        System.out.println(new java.io.File("/proc/self/task").list().length < 200);

        if (Runtime.version().feature() > 21) {
            var critical = (Linker.Option) Linker.Option.class.getMethod("critical", boolean.class).invoke(null, true);
            byte[] array = new byte[5];
            c("memset", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT, JAVA_LONG), critical).invoke(MemorySegment.ofArray(array).asSlice(1), 7, 3L);
            System.out.println(Arrays.toString(array));
        }
    }
}
