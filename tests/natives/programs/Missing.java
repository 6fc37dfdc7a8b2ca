/** Asks for parts of the JDK that need natives of their own. */
public class Missing {
    public static void main(String[] args) throws Exception {
        try { java.awt.color.ColorSpace.getInstance(java.awt.color.ColorSpace.CS_GRAY).toRGB(new float[] {0.5f}); } catch (Throwable e) { show(e); }
        try { new jdk.jfr.Recording().start(); } catch (Throwable e) { show(e); }
    }

    static void show(Throwable e) { System.out.println(e.getCause() == null ? e : e.getCause()); }
}
