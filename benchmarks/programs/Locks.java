// flags: -Xms256m -Xmx256m

import java.util.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** Uncontended monitors, locks and atomics. */
public class Locks {
    static final class Account { private long balance; synchronized long deposit(long amount) { return balance += amount; } }
    static final Account[] ACCOUNTS = new Account[8];

    static long work() {
        Arrays.setAll(ACCOUNTS, i -> new Account());
        Lock lock = new ReentrantLock();
        AtomicLong total = new AtomicLong();
        for (int i = 0; i < 300_000; i++) {
            long balance = ACCOUNTS[i & 7].deposit(i);
            lock.lock();
            try { total.addAndGet(balance + new StringBuffer().append('#').append(i & 63).length()); } finally { lock.unlock(); }
        }
        return total.get();
    }

    public static void main(String[] args) {
        Timing.run(args, Locks::work);
    }
}
