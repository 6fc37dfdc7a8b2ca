// flags: -Xmx24m
// truth: heap overflow Matrix.distances Matrix.distances

/** A table of all pairs. */
public class Matrix {
    static double[][] distances(int cities) { return new double[cities][cities]; }

    public static void main(String[] args) { System.out.println(distances(3_000).length); }
}
