// flags: -Xms256m -Xmx256m

import java.util.*;

/** Conway's game of life, on a grid and as a set of points. */
public class Life {
    record Point(int x, int y) {}

    static boolean[][] step(boolean[][] grid) {
        int size = grid.length;
        boolean[][] next = new boolean[size][size];
        for (int y = 0; y < size; y++) {
            for (int x = 0; x < size; x++) {
                int around = 0;
                for (int dy = -1; dy <= 1; dy++) {
                    for (int dx = -1; dx <= 1; dx++) if ((dx != 0 || dy != 0) && grid[Math.floorMod(y + dy, size)][Math.floorMod(x + dx, size)]) around++;
                }
                next[y][x] = around == 3 || around == 2 && grid[y][x];
            }
        }
        return next;
    }

    static Set<Point> step(Set<Point> alive) {
        Map<Point, Integer> around = new HashMap<>();
        for (Point p : alive) for (int n = 0; n < 9; n++) if (n != 4) around.merge(new Point(p.x() + n % 3 - 1, p.y() + n / 3 - 1), 1, Integer::sum);
        around.entrySet().removeIf(cell -> cell.getValue() != 3 && !(cell.getValue() == 2 && alive.contains(cell.getKey())));
        return around.keySet();
    }

    static long work() {
        Set<Point> alive = Set.of(new Point(1, 0), new Point(2, 0), new Point(0, 1), new Point(1, 1), new Point(1, 2));
        for (int turn = 0; turn < 300; turn++) alive = step(alive);
        boolean[][] grid = new boolean[100][100];
        for (Point p : alive) grid[Math.floorMod(p.y(), 100)][Math.floorMod(p.x(), 100)] = true;
        for (int turn = 0; turn < 30; turn++) grid = step(grid);
        return alive.size() + 31L * Arrays.deepHashCode(grid);
    }

    public static void main(String[] args) {
        Timing.run(args, Life::work);
    }
}
