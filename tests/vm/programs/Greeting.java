public class Greeting {
    static native void missing();

    public static void main(String[] args) {
        System.out.println("Hello, " + String.join(" and ", args));
        if (args.length == 0) missing();
        System.exit(args.length);
    }
}
