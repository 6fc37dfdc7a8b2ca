// flags: -Xmx32m
// truth: heap leak ParsedPayloads.AUDIT ParsedPayloads.parse
import com.fasterxml.jackson.databind.*;
import java.io.IOException;
import java.util.*;

/** Jackson makes all that leaks: an audit trail keeps one subtree of each request. The catalogue is a bystander. */
public class ParsedPayloads {
    static final ObjectMapper MAPPER = new ObjectMapper();
    static final Map<String, JsonNode> AUDIT = new HashMap<>();
    static JsonNode catalogue;

    static JsonNode parse(String text) throws IOException { return MAPPER.readTree(text); }

    static String list(int length) { return "[" + ("{\"note\": \"" + "n".repeat(500) + "\"},").repeat(length) + "{}]"; }

    static void handle(int id) throws IOException {
        JsonNode request = parse("{\"id\": \"r" + id + "\", \"lines\": " + list(10) + ", \"extra\": " + list(3) + "}");
        AUDIT.put(request.get("id").asText(), request.get("lines"));
    }

    public static void main(String[] args) throws IOException {
        catalogue = parse(list(8_000));
        for (int id = 0; id < 100_000; id++) handle(id);
    }
}
