// flags: -Xmx32m

/** Three hot loops, one after the other. After each it waits for a byte, or the end of its input. */
public class Stages {
    static class Shape { int area(int n) { return n; } }
    static class Square extends Shape { int area(int n) { return n * n; } static Shape make() { return new Square(); } }

    static long total(Shape shape) { long sum = 0; for (int i = 0; i < 50; i++) sum += shape.area(i); return sum; }
    static long mixed(int n) { return n * 31L ^ n >>> 3; }

    static long repeat(Shape shape) { long sum = 0; for (int i = 0; i < 5_000; i++) sum += total(shape); return sum; }
    static long last() { long sum = 0; for (int i = 0; i < 100_000; i++) sum += mixed(i); return sum; }

    static void finish(long result) throws Exception {
        System.out.println("result ".concat(Long.toString(result)));
        System.in.read();
    }

    public static void main(String[] args) throws Exception {
        finish(repeat(new Shape()));
        finish(repeat(Square.make()));
        finish(last());
    }
}
