// flags: -Xms256m -Xmx256m

import java.util.*;
import java.util.regex.*;
import java.util.stream.*;

/** Splits a text into words, groups the anagrams, and counts prefixes in a trie. */
public class Anagrams {
    static final class Trie {
        final Map<Character, Trie> children = new HashMap<>();
        int size() { return 1 + children.values().stream().mapToInt(Trie::size).sum(); }
    }

    static final Pattern WORD = Pattern.compile("[A-Za-z]+");
    static final String TEXT = new Random(2).ints(150_000, 0, 12).mapToObj(n -> "etaoinSRH ,.".substring(n, n + 1)).collect(Collectors.joining());

    static String key(String word) {
        char[] letters = word.toCharArray();
        Arrays.sort(letters);
        return new String(letters);
    }

    static long work() {
        List<String> words = WORD.matcher(TEXT).results().map(match -> match.group().toLowerCase(Locale.ROOT)).toList();
        Map<String, Set<String>> groups = words.stream().collect(Collectors.groupingBy(Anagrams::key, Collectors.toCollection(TreeSet::new)));
        Trie root = new Trie();
        for (String word : words) {
            Trie node = root;
            for (char letter : word.toCharArray()) node = node.children.computeIfAbsent(letter, unused -> new Trie());
        }
        return root.size() + groups.values().stream().filter(group -> group.size() > 3).map(group -> String.join("/", group)).sorted().limit(100).toList().hashCode();
    }

    public static void main(String[] args) {
        Timing.run(args, Anagrams::work);
    }
}
