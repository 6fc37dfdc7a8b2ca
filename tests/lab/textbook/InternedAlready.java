public class InternedAlready {
    public static void main(String[] args) {
        for (String[] halves : new String[][] {{"计算机", "软件"}, {"ja", "va"}, {"1", "1"}}) {
            String text = new StringBuilder(halves[0]).append(halves[1]).toString();
            System.out.println(text.intern() == text);
        }
    }
}
