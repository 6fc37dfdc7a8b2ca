// flags: -Xmx24m
// truth: heap leak ChatRooms$Room.history ChatRooms.post
import java.util.*;

/** A fixed set of five rooms, each with a history that is never trimmed. */
public class ChatRooms {
    record Message(String text) {}

    static final class Room {
        final List<Message> history = new LinkedList<>();
    }

    static final Room[] ROOMS = new Room[5];

    static void post(int id) { ROOMS[id % ROOMS.length].history.add(new Message("hello ".repeat(50) + id)); }

    public static void main(String[] args) {
        Arrays.setAll(ROOMS, i -> new Room());
        for (int id = 0; id < 2_000_000; id++) post(id);
    }
}
