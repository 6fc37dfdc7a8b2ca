/** Three arrays nearly fill Eden, and the fourth makes a young collection promote them. */
public class MinorGC {
    public static void main(String[] args) {
        byte[] a = new byte[2 << 20], b = new byte[2 << 20], c = new byte[2 << 20], d = new byte[4 << 20];
    }
}
