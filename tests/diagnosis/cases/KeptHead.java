// flags: -Xmx24m
// truth: heap leak KeptHead.first KeptHead.publish
/** A subscriber that never reads keeps the head of a linked log. */
public class KeptHead {
    static final class Event {
        final int[] data = new int[60];
        Event next;
    }

    static final Event first = new Event();
    static Event last = first;

    static void publish() {
        Event event = new Event();
        last.next = event;
        last = event;
    }

    static void pump(int count) {
        for (int i = 0; i < count; i++) publish();
    }

    public static void main(String[] args) { pump(5_000_000); }
}
