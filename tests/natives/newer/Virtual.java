import java.lang.foreign.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** What came after JDK 17: an instance main, virtual threads, scoped values, arenas and pattern switches. */
class Virtual {
    static final ScopedValue<String> USER = ScopedValue.newInstance();
    sealed interface Shape {}
    record Circle(int radius) implements Shape {}
    record Pair(Shape left, Shape right) implements Shape {}

    static int size(Shape shape) {
        return switch (shape) {
            case Circle(int radius) when radius > 9 -> 9;
            case Circle circle -> circle.radius();
            case Pair(Shape left, Shape right) -> size(left) + size(right);
        };
    }

    static void dive(int depth) { ScopedValue.where(USER, "deep").run(() -> dive(depth + USER.get().length())); }

    void main() throws Exception {
        int count = Integer.getInteger("threads", 3000);
        CountDownLatch started = new CountDownLatch(count), go = new CountDownLatch(1);
        AtomicLong total = new AtomicLong();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < count; i++) {
                int number = i;
                executor.submit(() -> { started.countDown(); go.await(); Thread.sleep(number % 3); return total.addAndGet(number); });
            }
            started.await();
            System.out.println(Thread.getAllStackTraces().keySet().stream().anyMatch(Thread::isVirtual));
            go.countDown();
        }
        System.out.println(total);

        Thread virtual = Thread.ofVirtual().name("v").start(() -> {
            Thread self = Thread.currentThread();
            System.out.println(self.isVirtual() + " " + self.isDaemon() + " " + self.getName() + " " + self.getThreadGroup().getName());
            System.out.println(StackWalker.getInstance().walk(all -> all.findFirst()).get().getMethodName());
            while (!Thread.interrupted()) LockSupport.park();
        });
        while (virtual.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.out.println(Arrays.stream(virtual.getStackTrace()).filter(frame -> frame.getClassName().equals("Virtual")).toList());
        virtual.interrupt();
        virtual.join();

        ScopedValue.where(USER, "outer").run(() -> {
            ScopedValue.where(USER, "inner").run(() -> System.out.println(USER.get()));
            System.out.println(USER.get() + CompletableFuture.supplyAsync(USER::isBound, task -> Thread.startVirtualThread(task)).join());
            try { dive(0); } catch (StackOverflowError e) { System.out.println(USER.get()); }
        });
        System.out.println(USER.isBound() + " " + size(new Pair(new Circle(20), new Circle(2))));

        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(1 << 20, 8);
        AtomicInteger writes = new AtomicInteger();
        Thread writer = Thread.ofPlatform().start(() -> {
            try { while (true) segment.setAtIndex(ValueLayout.JAVA_INT, writes.incrementAndGet() & 0xffff, 7); } catch (IllegalStateException e) { System.out.println("closed"); }
        });
        while (writes.get() < 1000) Thread.yield();
        while (arena.scope().isAlive()) {
            try { arena.close(); } catch (IllegalStateException inUseOnJdk21) { Thread.yield(); }
        }
        writer.join();
    }
}
