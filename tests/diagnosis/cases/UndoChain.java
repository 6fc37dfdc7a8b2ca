// flags: -Xmx24m
// truth: heap leak UndoChain$Editor.state UndoChain$Editor.type

/** Each state refers to the one before it. */
public class UndoChain {
    record State(State previous, char[] text) {}

    static final class Editor {
        State state;

        void type() { state = new State(state, new char[100]); }
    }

    public static void main(String[] args) {
        Editor editor = new Editor();
        while (true) editor.type();
    }
}
