public class NativeStack extends ClassLoader {
    int depth;

    // Class.forName is native, and calls back to loadClass.
    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
        depth++;
        return Class.forName("Missing" + depth, false, this);
    }

    public static void main(String[] args) throws Exception {
        NativeStack loader = new NativeStack();
        try {
            loader.loadClass("Missing");
        } catch (StackOverflowError e) {
            int natives = 0;
            for (StackTraceElement frame : e.getStackTrace()) {
                if (frame.isNativeMethod()) natives++;
            }
            System.out.println(e + " at depth " + loader.depth);
            System.out.println("native frames in its trace: " + natives);
        }
    }
}
