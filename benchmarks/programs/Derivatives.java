// flags: -Xms256m -Xmx256m

import java.util.*;

/** Rewrites trees of records by pattern matching. */
public class Derivatives {
    sealed interface Term {}
    record Constant(double value) implements Term {}
    record Variable(String name) implements Term {}
    record Sum(Term left, Term right) implements Term {}
    record Product(Term left, Term right) implements Term {}

    static final Term ZERO = new Constant(0), ONE = new Constant(1);

    static Term sum(Term a, Term b) { return a.equals(ZERO) ? b : b.equals(ZERO) ? a : a.equals(b) ? product(new Constant(2), a) : new Sum(a, b); }
    static Term product(Term a, Term b) { return a.equals(ZERO) || b.equals(ZERO) ? ZERO : a.equals(ONE) ? b : b.equals(ONE) ? a : new Product(a, b); }

    static Term derive(Term term, String by) {
        if (term instanceof Sum s) return sum(derive(s.left(), by), derive(s.right(), by));
        if (term instanceof Product p) return sum(product(derive(p.left(), by), p.right()), product(p.left(), derive(p.right(), by)));
        return term instanceof Variable v && v.name().equals(by) ? ONE : ZERO;
    }

    static Term grow(Random random, int depth) {
        if (depth == 0) return random.nextBoolean() ? new Constant(random.nextInt(4)) : new Variable(random.nextBoolean() ? "x" : "y");
        return random.nextInt(3) == 0 ? new Product(grow(random, depth - 1), grow(random, depth - 1)) : new Sum(grow(random, depth - 1), grow(random, depth - 1));
    }

    static long work() {
        Random random = new Random(3);
        Set<Term> distinct = new HashSet<>();
        long sum = 0;
        for (int i = 0; i < 1_500; i++) {
            Term second = derive(derive(grow(random, 6), "x"), "y");
            if (distinct.add(second) && i % 50 == 0) sum += second.toString().length();
        }
        return sum + distinct.size();
    }

    public static void main(String[] args) {
        Timing.run(args, Derivatives::work);
    }
}
