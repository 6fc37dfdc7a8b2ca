import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

public class Words {
    public static Map<String, Long> count(String text) {
        return Arrays.stream(text.split("\\W+")).collect(Collectors.groupingBy(word -> word, Collectors.counting()));
    }
}
