/** Prints until it is stopped, or until nobody reads. */
public class Chatter {
    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.println("hook ran")));
        System.out.println("ready");
        long turns = 0;
        while (args.length == 0 || !System.out.checkError()) {
            if (++turns > 0 && args.length > 0) System.out.println(turns);
        }
    }
}
