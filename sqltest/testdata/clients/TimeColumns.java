import java.sql.*;

/** Calls getColumns on two servers in turn, and prints the nanoseconds that each took. Arguments: ROUNDS URL URL. */
public class TimeColumns {
    public static void main(String[] args) throws SQLException {
        final int warmUp = 200;
        Connection[] servers = {DriverManager.getConnection(args[1]), DriverManager.getConnection(args[2])};
        long[] took = new long[2];
        for (int round = -warmUp; round < Integer.parseInt(args[0]); round++) {
            for (int i = 0; i < 2; i++) {
                long start = System.nanoTime();
                try (ResultSet r = servers[i].getMetaData().getColumns(null, "pg_catalog", "pg_class", "%")) {
                    if (!r.next()) throw new AssertionError("pg_class has no columns");
                }
                if (round >= 0) took[i] += System.nanoTime() - start;
            }
        }
        System.out.println(took[0] + " " + took[1]);
    }
}
