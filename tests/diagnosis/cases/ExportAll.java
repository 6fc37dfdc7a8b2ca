// flags: -Xmx24m
// truth: heap overflow ExportAll.render ExportAll.render
import java.util.*;

/** Builds a whole export in one buffer. */
public class ExportAll {
    static final List<String> AUDIT = new ArrayList<>();

    static String render(int rows) {
        StringBuilder out = new StringBuilder();
        for (int row = 0; row < rows; row++) out.append(row).append(",some customer,some product,12.50\n");
        return out.toString();
    }

    public static void main(String[] args) {
        for (int request = 1; request <= 300; request++) {
            AUDIT.add("export " + request);
            render(request < 300 ? 200 : 3_000_000);
        }
    }
}
