import java.util.ArrayList;
import java.util.List;

public class ManyLoaders {
    public static class Page {}

    static class PageLoader extends ClassLoader {
        Class<?> define(byte[] file) {
            return defineClass(null, file, 0, file.length);
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] file = ManyLoaders.class
            .getResourceAsStream("ManyLoaders$Page.class").readAllBytes();
        Class<?> a = new PageLoader().define(file);
        Class<?> b = new PageLoader().define(file);
        boolean sameName = a.getName().equals(b.getName());
        System.out.println("same name: " + sameName);
        System.out.println("same class: " + (a == b));
        List<Class<?>> kept = new ArrayList<>();
        try {
            while (true) kept.add(new PageLoader().define(file));
        } catch (OutOfMemoryError e) {
            int count = kept.size();
            kept.clear();
            System.out.println("classes " + count);
            System.out.println(e);
        }
    }
}
