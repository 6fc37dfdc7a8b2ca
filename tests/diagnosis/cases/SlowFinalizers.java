// flags: -Xmx24m
// truth: heap leak SlowFinalizers$Image.finalize SlowFinalizers$Image.<init>

/** Objects are made faster than their finalizers run. */
public class SlowFinalizers {
    static final class Image {
        final byte[] data = new byte[5_000];

        @Override @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() throws InterruptedException { Thread.sleep(50); }
    }

    static int decode() { return new Image().data.length; }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 100_000; i++) total += decode();
        System.out.println(total);
    }
}
