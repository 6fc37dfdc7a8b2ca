// flags: -Xms256m -Xmx256m

/** Backtracking, with branches that are hard to predict. */
public class Queens {
    static boolean safe(int[] columns, int row, int column) {
        for (int r = 0; r < row; r++) {
            if (columns[r] == column || Math.abs(columns[r] - column) == row - r) return false;
        }
        return true;
    }

    static int place(int[] columns, int row) {
        if (row == columns.length) return 1;
        int found = 0;
        for (int column = 0; column < columns.length; column++) {
            if (safe(columns, row, column)) { columns[row] = column; found += place(columns, row + 1); }
        }
        return found;
    }

    static long work() { return place(new int[11], 0) * 1000L + place(new int[8], 0); }

    public static void main(String[] args) {
        Timing.run(args, Queens::work);
    }
}
