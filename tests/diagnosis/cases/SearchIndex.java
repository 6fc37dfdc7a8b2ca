// flags: -Xmx24m
// truth: heap overflow SearchIndex$Index.postings SearchIndex$Index.add
import java.util.*;

/** An index is built in main and then searched. It does not fit. */
public class SearchIndex {
    static final class Index {
        final Map<String, List<int[]>> postings = new HashMap<>();

        void add(int document, String term) {
            postings.computeIfAbsent(term, key -> new ArrayList<>()).add(new int[] {document, 0, 0, 0, 0, 0, 0, 0});
        }

        int hits(String term) { return postings.getOrDefault(term, List.of()).size(); }
    }

    public static void main(String[] args) {
        Index index = new Index();
        for (int document = 0; document < 2_000_000; document++) index.add(document, "term" + document % 20_000);
        System.out.println(index.hits("term7"));
    }
}
