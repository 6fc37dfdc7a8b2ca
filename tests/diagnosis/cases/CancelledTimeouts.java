// flags: -Xmx24m
// truth: heap leak CancelledTimeouts.TIMER CancelledTimeouts.call
import java.util.*;

/** Cancelled timer tasks stay queued until they are due. */
public class CancelledTimeouts {
    static final Timer TIMER = new Timer("timeouts", true);

    static void call(int id) {
        byte[] request = new byte[3_000];
        TimerTask timeout = new TimerTask() {
            @Override public void run() { System.out.println(request.length); }
        };
        TIMER.schedule(timeout, 3_600_000);
        timeout.cancel();
    }

    public static void main(String[] args) {
        TIMER.schedule(new TimerTask() { @Override public void run() {} }, 600_000);
        for (int id = 0; id < 100_000; id++) call(id);
    }
}
