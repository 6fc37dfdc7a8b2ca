import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.spi.ToolProvider;

/** Runs javac once for each line of tab-separated arguments, in one JVM, and answers with its status. */
public class CompileEach {
    public static void main(String[] args) throws Exception {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = lines.readLine()) != null; ) {
            System.out.println(javac.run(System.err, System.err, line.split("\t")));
        }
    }
}
