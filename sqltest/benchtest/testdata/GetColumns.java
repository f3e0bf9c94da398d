import java.sql.*;

/** Calls getColumns for a while, after as long a warm-up, and prints the rate as pgbench does. Arguments: URL SECONDS. */
public class GetColumns {
    public static void main(String[] args) throws SQLException {
        try (Connection server = DriverManager.getConnection(args[0])) {
            int seconds = Integer.parseInt(args[1]);
            rate(server, seconds);
            System.out.println("tps = " + rate(server, seconds));
        }
    }

    static double rate(Connection server, int seconds) throws SQLException {
        long start = System.nanoTime(), calls = 0;
        for (; System.nanoTime() - start < seconds * 1_000_000_000L; calls++) {
            try (ResultSet columns = server.getMetaData().getColumns(null, "conformance", "ranges", "%")) {
                if (!columns.next()) throw new AssertionError("conformance.ranges has no columns");
            }
        }
        return calls * 1e9 / (System.nanoTime() - start);
    }
}
