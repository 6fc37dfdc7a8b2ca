// flags: -Xmx32m
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class Stalls {
    static class Left {}
    static class Right {}

    static final com.sun.management.ThreadMXBean bean = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static volatile Object sink;

    static void say(Object... words) {
        System.out.println(Arrays.deepToString(words));
    }

    static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void meet(CountDownLatch latch) {
        latch.countDown();
        while (latch.getCount() > 0) Thread.yield();
    }

    static void cross(Object first, Object second, CountDownLatch latch) {
        synchronized (first) {
            meet(latch);
            inner(second);
        }
    }

    static void inner(Object second) {
        synchronized (new int[0]) {
            synchronized (second) {
                sink = second;
            }
        }
    }

    static void cross(Lock first, Lock second, CountDownLatch latch) {
        first.lock();
        meet(latch);
        second.lock();
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
    }

    static Set<String> names(long[] ids) {
        Set<String> names = new TreeSet<>();
        for (ThreadInfo info : bean.getThreadInfo(ids)) names.add(info.getThreadName());
        return names;
    }

    static void describe(Thread thread) {
        ThreadInfo info = bean.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
        say(info.getThreadName(), info.getThreadState(), info.getLockInfo().getClassName(), info.getLockOwnerName(), info.isDaemon());
        for (MonitorInfo monitor : info.getLockedMonitors()) say("  monitor", monitor.getClassName(), monitor.getLockedStackFrame().getMethodName());
        for (LockInfo lock : info.getLockedSynchronizers()) say("  synchronizer", lock.getClassName());
    }

    public static void main(String[] args) throws Exception {
        say(bean.findDeadlockedThreads(), bean.findMonitorDeadlockedThreads(), bean.getThreadInfo(987654321), bean.getThreadCpuTime(987654321));
        bean.setThreadContentionMonitoringEnabled(true);
        int live = bean.getThreadCount(), daemons = bean.getDaemonThreadCount();
        Object left = new Left(), right = new Right(), signal = new Object();
        Lock one = new ReentrantLock(), two = new ReentrantLock();
        CountDownLatch monitors = new CountDownLatch(2), locks = new CountDownLatch(2);
        Thread a = start("a", () -> cross(left, right, monitors)), b = start("b", () -> cross(right, left, monitors));
        Thread c = start("c", () -> cross(one, two, locks)), d = start("d", () -> cross(two, one, locks));
        Thread waiter = start("waiter", () -> {
            synchronized (signal) {
                try {
                    signal.wait();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
        });
        while (bean.findDeadlockedThreads() == null || bean.findDeadlockedThreads().length < 4) Thread.sleep(5);
        await(waiter, Thread.State.WAITING);
        say(names(bean.findDeadlockedThreads()), names(bean.findMonitorDeadlockedThreads()));
        for (Thread thread : List.of(a, b, c, d, waiter)) describe(thread);
        say(bean.getThreadCount() - live, bean.getDaemonThreadCount() - daemons, bean.getPeakThreadCount() >= bean.getThreadCount());
        Thread.sleep(30);
        ThreadInfo blocked = bean.getThreadInfo(a.getId(), 1), waiting = bean.getThreadInfo(waiter.getId());
        say(blocked.getStackTrace().length, blocked.getStackTrace()[0].getMethodName(), blocked.getBlockedCount() > 0, blocked.getBlockedTime() >= 25,
            waiting.getWaitedCount(), waiting.getWaitedTime() >= 25, waiting.getStackTrace().length);
        say(bean.dumpAllThreads(true, true).length == bean.getThreadCount());

        long mine = bean.getCurrentThreadAllocatedBytes(), cpu = bean.getCurrentThreadCpuTime();
        long[] theirs = new long[1];
        start("other", () -> {
            for (int i = 0; i < 400; i++) sink = new byte[100_000 - 16];
            sink = new byte[12_000_000 - 16];
            theirs[0] = bean.getCurrentThreadAllocatedBytes();
        }).join();
        for (int i = 0; i < 200; i++) sink = new byte[100_000 - 16];
        say(theirs[0] / 1_000_000, (bean.getCurrentThreadAllocatedBytes() - mine) / 1_000_000, bean.getCurrentThreadCpuTime() > cpu);
        if (args.length > 0) {
            System.out.println("ready");
            System.in.read();
        }
    }
}
