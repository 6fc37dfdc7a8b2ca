// flags: -Xms256m -Xmx256m

/** Dense matrix multiplication, whose inner loop can be vectorised. */
public class Matrices {
    static long work() {
        int n = 448;
        double[][] a = new double[n][n], b = new double[n][n], c = new double[n][n];
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) { a[i][j] = (i - j) / 7.0; b[i][j] = (i * j % 13) / 3.0; }
        }
        for (int i = 0; i < n; i++) {
            for (int k = 0; k < n; k++) {
                double factor = a[i][k];
                double[] row = b[k], target = c[i];
                for (int j = 0; j < n; j++) target[j] += factor * row[j];
            }
        }
        return java.util.Arrays.deepHashCode(c);
    }

    public static void main(String[] args) {
        Timing.run(args, Matrices::work);
    }
}
