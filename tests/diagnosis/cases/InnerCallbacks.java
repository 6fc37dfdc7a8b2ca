// flags: -Xmx32m
// truth: heap leak InnerCallbacks$Scheduler.done InnerCallbacks$Job.<init>
import java.util.*;

/** A small inner object is kept for each job, and with it the job and its input. The server starts and stops in steps. */
public class InnerCallbacks {
    static final class Job {
        final byte[] input = new byte[30_000];

        final class Receipt {
            int length() { return input.length; }
        }
    }

    static final class Scheduler {
        final List<Job.Receipt> done = new ArrayList<>();
        final float[][] weights = new float[40][50_000];

        void run() { done.add(new Job().new Receipt()); }
    }

    static void banner(String text) { System.out.println(text); }

    static int serve(int jobs) {
        Scheduler scheduler = new Scheduler();
        for (int job = 0; job < jobs; job++) scheduler.run();
        return scheduler.done.size();
    }

    public static void main(String[] args) {
        banner("starting");
        banner("served " + serve(50_000));
    }
}
