import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import java.util.Map;
import org.junit.Test;

public class WordsTest {
    @Test(timeout = 100_000)
    public void counts() {
        assertEquals(Map.of("to", 2L, "be", 2L, "or", 1L, "not", 1L), Words.count("to be or not to be"));
    }

    @Test
    public void runsOnJglass() {
        assertEquals("jglass", System.getProperty("java.vm.vendor"));
    }

    @Test
    public void hasTheHeapThatTheProjectAsksFor() {
        assertThrows(OutOfMemoryError.class, () -> Words.count("x".repeat(64 << 20)));
    }
}
