import com.fasterxml.jackson.annotation.*;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.*;
import java.math.BigDecimal;
import java.util.*;

/** A round trip through Jackson. */
public class Json {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({@JsonSubTypes.Type(Circle.class), @JsonSubTypes.Type(Label.class)})
    interface Shape {}

    record Circle(double radius, BigDecimal price) implements Shape {}

    @JsonPropertyOrder(alphabetic = true)
    static class Label implements Shape {
        @JsonProperty("text") private String words = "glass \u73bb\u7483\n";
        public Thread.State state = Thread.State.NEW;
        public byte[] data = {1, 2, 3};
        public Date made = new Date(86_400_000);
    }

    public static void main(String[] args) throws Exception {
        var mapper = new ObjectMapper().disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);
        var type = new TypeReference<Map<String, List<Shape>>>() {};
        var writer = mapper.writerFor(type).withDefaultPrettyPrinter();
        String json = writer.writeValueAsString(Map.of("shapes", List.of(new Circle(0.1, new BigDecimal("1.50")), new Label())));
        System.out.println(json);
        System.out.println(json.equals(writer.writeValueAsString(mapper.readValue(json, type))));
        try { mapper.readValue("{\"a\": [{\"kind\": \"none\"}]}", type); } catch (JsonMappingException e) { System.out.println(e.getMessage()); }
    }
}
