// flags: -Xss256k
// truth: stack overflow CyclicHash$Team.hashCode CyclicHash.enrol
import java.util.*;

/** Two entities hash each other, inside a task whose future is read. */
public class CyclicHash {
    static final class Team {
        final List<Member> members = new ArrayList<>();

        public int hashCode() { return Objects.hash(members); }
    }

    record Member(Team team) {}

    static boolean enrol() {
        Team team = new Team();
        team.members.add(new Member(team));
        return new HashSet<Team>().add(team);
    }

    public static void main(String[] args) { java.util.concurrent.CompletableFuture.supplyAsync(CyclicHash::enrol).join(); }
}
