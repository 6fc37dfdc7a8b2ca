import java.sql.*;
import java.util.Random;

/** For H2: loads three tables, and then mixes small transactions with reports. The argument is how many orders. */
public class Shop {
    static final int CUSTOMERS = 5_000, PRODUCTS = 1_000;

    public static void main(String[] args) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:shop"); Statement statement = connection.createStatement()) {
            statement.execute("create table customer(id int primary key, name varchar(30) unique, city varchar(20), balance decimal(12, 2))");
            statement.execute("create table product(id int primary key, title varchar(40), price decimal(8, 2), stock int)");
            statement.execute("create table sale(id int primary key, customer int references customer, product int references product, quantity int, sold date)");
            statement.execute("insert into customer select x, 'customer ' || x, 'city ' || mod(x, 40), 0 from system_range(1, " + CUSTOMERS + ")");
            statement.execute("insert into product select x, 'product ' || x, 1 + mod(x * 37, 9000) / 100.0, 1000000 from system_range(1, " + PRODUCTS + ")");
            connection.setAutoCommit(false);
            PreparedStatement price = connection.prepareStatement("select price from product where id = ?");
            PreparedStatement sell = connection.prepareStatement("insert into sale values (?, ?, ?, ?, dateadd(day, ?, date '2020-01-01'))");
            PreparedStatement take = connection.prepareStatement("update product set stock = stock - ? where id = ?");
            PreparedStatement charge = connection.prepareStatement("update customer set balance = balance + ? where id = ?");
            Random random = new Random(1);
            int orders = Integer.parseInt(args[0]);
            for (int order = 1; order <= orders; order++) {
                int customer = 1 + random.nextInt(CUSTOMERS), product = 1 + random.nextInt(PRODUCTS), quantity = 1 + random.nextInt(5);
                try (ResultSet row = with(price, product).executeQuery()) {
                    row.next();
                    with(charge, row.getBigDecimal(1).multiply(java.math.BigDecimal.valueOf(quantity)), customer).executeUpdate();
                }
                with(sell, order, customer, product, quantity, order % 365).executeUpdate();
                with(take, quantity, product).executeUpdate();
                if (order % 50 == 0) connection.rollback(); else connection.commit();
                if (order % (orders / 5) == 0) report(statement);
            }
        }
    }

    static PreparedStatement with(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) statement.setObject(i + 1, values[i]);
        return statement;
    }

    static void report(Statement statement) throws SQLException {
        try (ResultSet rows = statement.executeQuery("select city, month(sold), sum(price * quantity), count(distinct product) from sale "
                + "join customer on customer = customer.id join product on product = product.id "
                + "group by city, month(sold) order by 3 desc, 1, 2 limit 3")) {
            while (rows.next()) System.out.println(rows.getString(1) + " " + rows.getInt(2) + " " + rows.getBigDecimal(3) + " " + rows.getInt(4));
        }
    }
}
