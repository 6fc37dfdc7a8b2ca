import java.util.*;

public class LeakOrOverflow {
    static final Map<Integer, byte[]> sessions = new HashMap<>();

    // Each request leaves its session behind.
    static void serve(int request) {
        sessions.put(request, new byte[1024]);
    }

    // One job needs all its 30M at once, and then lets them go.
    static int report(int count) {
        List<byte[]> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) rows.add(new byte[1024]);
        return rows.size();
    }

    public static void main(String[] args) {
        if (args[0].equals("serve")) {
            for (int request = 0; ; request++) serve(request);
        }
        System.out.println("rows " + report(30_000));
    }
}
