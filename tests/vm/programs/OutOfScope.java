public class OutOfScope {
    public static void main(String[] args) {
        for (int i = 0; i < 20; i++) {
            byte[] b = new byte[11 << 20];
        }
        System.out.println("done");
    }
}
