import java.sql.*;

/** H2 on a file, which is closed and opened again. */
public class Database {
    public static void main(String[] args) throws Exception {
        String url = "jdbc:h2:./shop";
        try (Connection connection = DriverManager.getConnection(url); Statement statement = connection.createStatement()) {
            statement.execute("create table customer(id int primary key, name varchar(20) unique)");
            statement.execute("create table sale(id identity, customer int references customer, amount decimal(9, 2), note clob)");
            statement.execute("insert into customer select x, 'customer ' || x from system_range(0, 19)");
            connection.setAutoCommit(false);
            try (PreparedStatement insert = connection.prepareStatement("insert into sale(customer, amount, note) values (?, ?, ?)")) {
                for (int i = 0; i < 1000; i++) {
                    insert.setInt(1, i * i % 20);
                    insert.setDouble(2, i / 8.0);
                    insert.setString(3, "n".repeat(i % 300));
                    insert.addBatch();
                }
                insert.executeBatch();
            }
            connection.commit();
            statement.execute("delete from sale");
            connection.rollback();
            try { statement.execute("insert into customer values (1, 'again')"); } catch (SQLException e) { System.out.println(e.getSQLState()); }
        }
        try (Connection connection = DriverManager.getConnection(url); Statement statement = connection.createStatement()) {
            ResultSet rows = statement.executeQuery("select name, count(*), sum(amount), max(length(note)) from sale join customer on customer = customer.id group by name order by 3 desc");
            while (rows.next()) System.out.println(rows.getString(1) + " " + rows.getInt(2) + " " + rows.getBigDecimal(3) + " " + rows.getInt(4));
        }
    }
}
