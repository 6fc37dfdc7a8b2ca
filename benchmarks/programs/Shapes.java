// flags: -Xms256m -Xmx256m

/** Virtual calls and type tests at sites that see one, two and four classes. */
public class Shapes {
    static abstract class Shape { int size; abstract int area(); }
    static class Square extends Shape { int area() { return size * size; } }
    static class Triangle extends Shape { int area() { return size * size / 2; } }
    static class Circle extends Shape { int area() { return size * size * 22 / 7; } }
    static class Ring extends Circle { int area() { return super.area() - size; } }

    static Shape[] make(int kinds) {
        Shape[] shapes = new Shape[1000];
        for (int i = 0; i < shapes.length; i++) {
            shapes[i] = switch (i / 3 % kinds) { case 0 -> new Square(); case 1 -> new Triangle(); case 2 -> new Circle(); default -> new Ring(); };
            shapes[i].size = i;
        }
        return shapes;
    }

    static long work() {
        Shape[] one = make(1), two = make(2), four = make(4);
        long sum = 0;
        for (int round = 0; round < 3500; round++) {
            for (Shape shape : one) sum += shape.area();
            for (Shape shape : two) sum += shape.area();
            for (Shape shape : four) sum += shape.area() + (shape instanceof Circle ? round : 0);
        }
        return sum;
    }

    public static void main(String[] args) {
        Timing.run(args, Shapes::work);
    }
}
