/** Never run this on HotSpot: it freezes the machine. */
public class JavaVMStackOOM {
    private void spin() {
        while (true) {}
    }

    public static void main(String[] args) {
        JavaVMStackOOM program = new JavaVMStackOOM();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("the hook ran")));
        while (true) {
            new Thread(new Runnable() {
                @Override
                public void run() {
                    program.spin();
                }
            }).start();
        }
    }
}
