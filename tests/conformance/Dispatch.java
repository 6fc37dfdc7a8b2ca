// flags: -Xmx32m

import java.util.*;
import java.util.function.*;

/** Method selection: defaults, diamonds, private and super calls, bridges, many interfaces, megamorphic sites. */
public class Dispatch {
    interface Top { default String who() { return "top" + secret(); } private String secret() { return "!"; } static String of() { return "static"; } }
    interface Left extends Top { default String who() { return "left"; } }
    interface Right extends Top {}
    interface Other { default String who() { return "other"; } }
    interface Again extends Left { String who(); }
    interface Named { String toString(); int hashCode(); }
    static class Plain implements Top {}
    static class Diamond implements Right, Left {}
    static class Both implements Left, Other { public String who() { return Left.super.who() + Other.super.who(); } }
    static class Base { public String who() { return "base" + own(); } private String own() { return "1"; } Object make() { return "object"; } }
    static class ClassWins extends Base implements Left { String own() { return "2"; } @Override String make() { return "covariant"; } }
    static class Skips extends ClassWins { public String who() { return "skip" + super.who(); } }
    static abstract class Miranda implements Again { String twice() { return who() + who(); } }
    static class Concrete extends Miranda implements Named { public String who() { return "concrete"; } }
    static class Late extends Plain implements Left {}
    enum Kind implements Top { A, B { public String who() { return "b"; } } }
    static abstract class Early { final String seen = peek(); abstract String peek(); }
    static class Many implements Supplier<String>, IntSupplier, LongSupplier, Comparable<Many>, Iterable<String>, Right, RandomAccess {
        public String get() { return "get"; }
        public int getAsInt() { return 1; }
        public long getAsLong() { return 2; }
        public int compareTo(Many other) { return 3; }
        public Iterator<String> iterator() { return List.of("each").iterator(); }
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        Top[] all = {new Plain(), new Diamond(), new Both(), new ClassWins(), new Skips(), new Concrete(), new Late(), Kind.A, Kind.B, new Many(), (Again) () -> "lambda"};
        Class<?>[] types = {Left.class, Right.class, Other.class, Base.class, Miranda.class, Comparable.class, Enum.class};
        for (Top top : all) {
            StringBuilder line = new StringBuilder(top.who() + " ");
            for (Class<?> type : types) line.append(type.isInstance(top) ? 1 : 0);
            System.out.println(line);
        }
        long sum = 0;
        for (int i = 0; i < 12_000; i++) {
            Top top = all[i % (1 + i / 1100)];
            sum = sum * 3 + top.who().length() + (top instanceof Left ? 1 : 0) + (top instanceof Base base ? base.make().hashCode() : 0);
        }
        Named named = new Concrete();
        System.out.println(sum + Top.of() + new Concrete().twice() + named.toString().startsWith("Dispatch$Concrete@") + (named.hashCode() == System.identityHashCode(named)));
        Object many = new Many();
        ((Iterable<String>) many).forEach(System.out::println);
        System.out.println(((Supplier<?>) many).get() + " " + ((IntSupplier) many).getAsInt() + ((LongSupplier) many).getAsLong() + ((Comparable) many).compareTo(many));
        try { ((Comparable) many).compareTo("text"); } catch (ClassCastException e) { System.out.println(e.getStackTrace()[0].getMethodName()); }
        System.out.println(new Early() { String field = "set"; String peek() { return field; } }.seen);
        Object grid = new Diamond[1][1];
        System.out.println((grid instanceof Top[][]) + " " + (grid instanceof Cloneable[]) + " " + (grid instanceof Top[]) + " " + (grid instanceof Other[][]));
    }
}
