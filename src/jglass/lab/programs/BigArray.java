public class BigArray {
    public static void main(String[] args) {
        byte[] bytes = new byte[Integer.parseInt(args[0])];
        System.out.println("allocated " + bytes.length);
    }
}
