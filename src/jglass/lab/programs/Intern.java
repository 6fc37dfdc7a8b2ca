public class Intern {
    public static void main(String[] args) {
        String a = new StringBuilder("glass").append("wall").toString();
        String b = new StringBuilder("glass").append("wall").toString();
        System.out.println("a == b: " + (a == b));
        System.out.println("a.intern() == a: " + (a.intern() == a));
        System.out.println("both interned: " + (a.intern() == b.intern()));
    }
}
