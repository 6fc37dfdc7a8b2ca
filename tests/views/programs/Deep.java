public class Deep {
    public static void main(String[] args) {
        Object[] table = new Object[100];
        table[77] = args;
        down(5);
    }

    static void down(int n) {
        if (n == 0) {
            return;
        }
        down(n - 1);
    }
}
