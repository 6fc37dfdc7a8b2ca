// flags: -Xmx32m
// truth: heap leak KeptResults$Repository.open KeptResults$Repository.notes
import java.sql.*;
import java.util.*;

/** A repository on H2 tracks its result sets in order to close them, and never does. The table is a bystander. */
public class KeptResults {
    static final class Repository {
        final Connection connection = DriverManager.getConnection("jdbc:h2:mem:");
        final List<ResultSet> open = new ArrayList<>();

        Repository() throws SQLException {
            connection.createStatement().execute("create table note as select x id, repeat('n', 900) || x text from system_range(1, 2000)");
        }

        ResultSet notes(int customer) throws SQLException {
            ResultSet rows = connection.createStatement().executeQuery("select text || " + customer + " from note limit 100");
            open.add(rows);
            return rows;
        }
    }

    public static void main(String[] args) throws SQLException {
        Repository repository = new Repository();
        for (int customer = 0; customer < 100_000; customer++) repository.notes(customer).next();
    }
}
