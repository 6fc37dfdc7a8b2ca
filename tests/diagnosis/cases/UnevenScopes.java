// flags: -Xmx24m
// truth: heap leak UnevenScopes$Stack.slots UnevenScopes.parse
import java.util.*;

/** A stack of the program's own is pushed more often than it is popped. */
public class UnevenScopes {
    static final class Stack {
        Object[] slots = new Object[16];
        int size;

        void push(Object item) {
            if (size == slots.length) slots = Arrays.copyOf(slots, 2 * size);
            slots[size++] = item;
        }

        Object pop() { return slots[--size]; }
    }

    static final Stack SCOPES = new Stack();
    static final Map<Integer, char[]> KEYWORDS = new HashMap<>();

    static void parse(int document) {
        SCOPES.push(new int[300]);
        SCOPES.push(new int[300]);
        if (document % 3 == 0) SCOPES.pop();
        SCOPES.pop();
    }

    public static void main(String[] args) {
        for (int i = 0; i < 7_000; i++) KEYWORDS.put(i, new char[1_000]);
        for (int document = 0; document < 200_000; document++) parse(document);
    }
}
