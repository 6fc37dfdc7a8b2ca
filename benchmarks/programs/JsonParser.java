// flags: -Xms256m -Xmx256m

import java.util.*;

/** A recursive-descent parser that builds maps and lists. */
public class JsonParser {
    static final String DOCUMENT = "[" + "{\"id\":12345,\"name\":\"a widget\",\"tags\":[\"x\",\"yy\"],\"size\":{\"w\":3,\"h\":40}},".repeat(2000) + "0]";
    private int at;

    Object value() {
        int start = at;
        switch (DOCUMENT.charAt(at++)) {
            case '[' -> {
                List<Object> list = new ArrayList<>();
                do list.add(value()); while (DOCUMENT.charAt(at++) == ',');
                return list;
            }
            case '{' -> {
                Map<Object, Object> map = new LinkedHashMap<>();
                do { Object key = value(); at++; map.put(key, value()); } while (DOCUMENT.charAt(at++) == ',');
                return map;
            }
            case '"' -> {
                StringBuilder text = new StringBuilder();
                for (char c; (c = DOCUMENT.charAt(at++)) != '"'; ) text.append(c);
                return text.toString();
            }
            default -> {
                while (Character.isDigit(DOCUMENT.charAt(at))) at++;
                return Long.valueOf(DOCUMENT.substring(start, at));
            }
        }
    }

    static long work() {
        long sum = 0;
        for (int i = 0; i < 12; i++) sum += new JsonParser().value().hashCode();
        return sum;
    }

    public static void main(String[] args) {
        Timing.run(args, JsonParser::work);
    }
}
