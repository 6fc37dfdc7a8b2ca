/** Prints what the boot loader finds in the patch of java.base and on its appended path. */
public class BootPaths {
    public static void main(String[] args) throws Exception {
        for (String name : args) {
            Class<?> found = Class.forName(name, true, null);
            var resource = found.getResourceAsStream("note.txt");
            System.out.println(found + " " + found.getModule().getName() + " " + found.getDeclaredFields()[0].getName() + " "
                + found.getPackage() + " " + (resource == null ? null : new String(resource.readAllBytes())));
        }
    }
}
