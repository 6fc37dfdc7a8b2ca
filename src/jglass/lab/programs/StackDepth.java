public class StackDepth {
    static int depth;

    static void recurse() {
        depth++;
        recurse();
    }

    public static void main(String[] args) {
        try {
            try {
                recurse();
            } catch (Exception e) {
                System.out.println("catch (Exception) saw " + e);
            }
        } catch (Throwable t) {
            System.out.println("catch (Throwable) saw " + t);
        }
        System.out.println("depth " + depth);
    }
}
