import java.sql.*;
import java.util.*;
import org.sqlite.Function;

public class Ledger {
    static void show(Statement statement, String query) throws SQLException {
        try (ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                List<Object> row = new ArrayList<>();
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    Object value = rows.getObject(i);
                    row.add(value instanceof byte[] bytes ? Arrays.toString(bytes) : value instanceof String text ? text.hashCode() : value);
                }
                System.out.println(row);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + args[0]); Statement statement = connection.createStatement()) {
            statement.execute("create table entry (id integer primary key, who text, amount real, stamp integer, note blob)");
            connection.setAutoCommit(false);
            try (PreparedStatement insert = connection.prepareStatement("insert into entry values (?, ?, ?, ?, ?)")) {
                for (int i = 0; i < 5000; i++) {
                    insert.setInt(1, i);
                    insert.setString(2, List.of("ann", "zo\u00eb", "\u674e\ud83d\ude00").get(i % 3));
                    insert.setDouble(3, i / 8.0);
                    insert.setLong(4, (long) i << 33);
                    insert.setBytes(5, i % 2 == 0 ? null : new byte[] {(byte) i, -1});
                    insert.addBatch();
                }
                insert.executeBatch();
            }
            connection.commit();
            statement.execute("delete from entry");
            connection.rollback();
            Function.create(connection, "shout", new Function() {
                protected void xFunc() throws SQLException {
                    if (value_text(0) == null) throw new SQLException("nothing to shout");
                    result(value_text(0).toUpperCase(Locale.ROOT));
                }
            });
            Function.create(connection, "squares", new Function.Aggregate() {
                long total;
                protected void xStep() throws SQLException { total += value_long(0) * value_long(0); }
                protected void xFinal() throws SQLException { result(total); }
            });
            show(statement, "select shout(who), count(*), sum(amount), max(stamp), squares(id) from entry group by who order by who");
            show(statement, "select * from entry where id between 200 and 203");
            for (String bad : List.of("insert into entry (id) values (1)", "selec 1", "select shout(null)")) {
                try {
                    statement.execute(bad);
                } catch (SQLException e) {
                    System.out.println(e.getErrorCode() + " " + e.getMessage());
                }
            }
        }
    }
}
