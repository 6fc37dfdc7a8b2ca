// flags: -Djava.security.manager=allow -esa --add-exports=java.base/jdk.internal.reflect=ALL-UNNAMED --add-exports=java.base/jdk.internal.access=ALL-UNNAMED

import java.security.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.access.SharedSecrets;
import jdk.internal.reflect.ConstantPool;

/** What only JDK 17 still does: the security manager, and stopping and suspending threads. */
@SuppressWarnings({"removal", "deprecation"})
public class Privileges extends SecurityManager {
    interface Work { void run() throws Exception; }

    static String stopped(Work work) throws Exception {
        String[] end = {"not started"};
        Thread thread = new Thread(() -> {
            try { end[0] = "running"; work.run(); } catch (Throwable e) { end[0] = e.getClass().getName(); }
        });
        thread.start();
        while (!end[0].equals("running")) Thread.sleep(5);
        Thread.sleep(20);
        thread.stop();
        thread.join();
        return end[0];
    }

    static boolean mayRead(AccessControlContext context) {
        try {
            return AccessController.doPrivileged((PrivilegedAction<String>) () -> System.getProperty("user.home"), context) != null;
        } catch (AccessControlException e) {
            return false;
        }
    }

    static void members(ConstantPool pool) {
        TreeSet<String> seen = new TreeSet<>();
        for (int index = 1; index < pool.getSize(); index++) {
            switch (pool.getTagAt(index)) {
                case CLASS -> seen.add(pool.getClassAt(index).getName());
                case FIELDREF -> seen.add(pool.getFieldAt(index) + " " + pool.getClassAt(pool.getClassRefIndexAt(index)));
                case METHODREF -> seen.add((pool.getMemberRefInfoAt(index)[1].equals("sleep") ? pool.getMethodAt(index) : null) + Arrays.toString(pool.getMemberRefInfoAt(index)));
                case INTERFACEMETHODREF -> seen.add(Arrays.toString(pool.getNameAndTypeRefInfoAt(pool.getNameAndTypeRefIndexAt(index))));
                default -> {}
            }
        }
        System.out.println(seen.size() + " " + seen.toString().hashCode());
    }

    public static void main(String[] args) throws Exception {
        AtomicLong turns = new AtomicLong();
        Object lock = new Object();
        System.out.println(stopped(() -> { while (true) turns.incrementAndGet(); }) + stopped(() -> Thread.sleep(60_000)));
        System.out.println(stopped(() -> { synchronized (lock) { lock.wait(); } }) + stopped(() -> { while (true) LockSupport.park(); }));
        try { Thread.currentThread().stop(); } catch (ThreadDeath e) { System.out.println("stopped itself"); }

        turns.set(0);
        Thread counter = new Thread(() -> { while (!Thread.interrupted()) turns.incrementAndGet(); });
        counter.start();
        while (turns.get() == 0) Thread.yield();
        counter.suspend();
        long atSuspension = turns.get();
        Thread.sleep(30);
        System.out.println(turns.get() == atSuspension);
        counter.resume();
        while (turns.get() == atSuspension) Thread.yield();
        counter.interrupt();

        members(SharedSecrets.getJavaLangAccess().getConstantPool(Privileges.class));
        Privileges manager = new Privileges();
        System.out.println(Arrays.toString(manager.getClassContext()));
        ProtectionDomain own = Privileges.class.getProtectionDomain();
        Policy.setPolicy(new Policy() {
            public boolean implies(ProtectionDomain domain, Permission permission) { return domain == own; }
        });
        System.setSecurityManager(manager);
        AccessControlContext nothing = new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, null)});
        int allowed = 0;
        for (int i = 0; i < 1500; i++) allowed += mayRead(i % 3 == 0 ? nothing : null) ? 1 : 0;
        System.out.println(allowed + " " + AccessController.doPrivileged((PrivilegedAction<Boolean>) () -> mayRead(null), nothing));
    }
}
