public class ProgramCounter extends Thread {
    public static void main(String[] args) {
        new ProgramCounter().start();
        work();
        Runtime.getRuntime().availableProcessors(); // a native method
    }

    @Override
    public void run() {
        work();
    }

    static void work() {
        for (int i = 0; i < 2; i++) {}
    }
}
