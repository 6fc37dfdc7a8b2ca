public class NewObject {
    public static void main(String[] args) {
        Object o = new Object();
        Object p = new Object(); // finds both constants resolved
    }
}
