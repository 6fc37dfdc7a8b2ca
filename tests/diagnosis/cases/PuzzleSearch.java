// flags: -Xmx24m
// truth: heap overflow PuzzleSearch.seen PuzzleSearch.move
import java.util.*;

/** A breadth-first search, whose state is in the solver's fields, meets a puzzle that is too large. */
public class PuzzleSearch {
    final Set<List<Integer>> seen = new HashSet<>();

    static List<Integer> move(List<Integer> board, int at) {
        List<Integer> next = new ArrayList<>(board);
        Collections.swap(next, at, at + 1);
        return next;
    }

    int solve(List<Integer> start) {
        Deque<List<Integer>> frontier = new ArrayDeque<>(List.of(start));
        while (!frontier.isEmpty()) {
            List<Integer> board = frontier.poll();
            for (int at = 0; at + 1 < board.size(); at++) {
                List<Integer> next = move(board, at);
                if (seen.add(next)) frontier.add(next);
            }
        }
        return seen.size();
    }

    public static void main(String[] args) {
        for (int size : new int[] {5, 7, 10}) {
            List<Integer> board = new ArrayList<>();
            for (int i = 0; i < size; i++) board.add(i);
            System.out.println(new PuzzleSearch().solve(board));
        }
    }
}
