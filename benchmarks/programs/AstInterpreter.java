// flags: -Xms256m -Xmx256m

/** A tree-walking interpreter: megamorphic interface calls. */
public class AstInterpreter {
    interface Node { long run(long[] variables); }
    record Constant(long value) implements Node { public long run(long[] v) { return value; } }
    record Read(int slot) implements Node { public long run(long[] v) { return v[slot]; } }
    record Write(int slot, Node value) implements Node { public long run(long[] v) { return v[slot] = value.run(v); } }
    record Add(Node a, Node b) implements Node { public long run(long[] v) { return a.run(v) + b.run(v); } }
    record Times(Node a, Node b) implements Node { public long run(long[] v) { return a.run(v) * b.run(v); } }
    record Half(Node a) implements Node { public long run(long[] v) { return a.run(v) / 2; } }
    record Odd(Node a) implements Node { public long run(long[] v) { return a.run(v) & 1; } }
    record If(Node test, Node yes, Node no) implements Node { public long run(long[] v) { return (test.run(v) != 0 ? yes : no).run(v); } }
    record While(Node test, Node... body) implements Node {
        public long run(long[] v) {
            while (test.run(v) != 0) for (Node statement : body) statement.run(v);
            return 0;
        }
    }

    static long work() {
        Node n = new Read(1), one = new Constant(1), minusOne = new Constant(-1);
        Node step = new Write(1, new If(new Odd(n), new Add(new Times(n, new Constant(3)), one), new Half(n)));
        Node collatz = new While(new Add(n, minusOne), step, new Write(2, new Add(new Read(2), one)));
        long[] variables = {10_000, 0, 0};
        new While(new Read(0), new Write(1, new Read(0)), collatz, new Write(0, new Add(new Read(0), minusOne))).run(variables);
        return variables[2];
    }

    public static void main(String[] args) {
        Timing.run(args, AstInterpreter::work);
    }
}
