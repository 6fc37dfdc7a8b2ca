import java.util.ArrayList;

public class Steps {
    static int calls;

    static long add(long a, int b) {
        calls++;
        return a + b;
    }

    public static void main(String[] args) {
        Cell cell = new Cell();
        long sum = add(1L << 40, -2);
        float tenth = 0.1f;
        char letter = 'x';
        boolean yes = sum > 0;
        cell.name = "kept";
        new Cell();
        System.gc();
        try {
            cell.next.name = "never";
        } catch (NullPointerException caught) {
            new ArrayList<Cell>().add(cell);
        }
        for (int i = 0; i < 2; i++) add(0, i);
        System.out.println(sum + " " + Cell.made);
    }
}

class Cell {
    static int made = 100;
    String name;
    Cell next;

    Cell() {
        made++;
    }
}
