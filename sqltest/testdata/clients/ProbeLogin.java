import java.sql.*;
import java.util.*;

/** Logs in over verified TLS, and prints whether the session is encrypted, or the SQLSTATE of the refusal. */
public class ProbeLogin {
    public static void main(String[] passwords) {
        var env = System.getenv();
        var p = new Properties();
        p.put("user", env.get("PGUSER"));
        p.put("sslmode", "verify-full");
        p.put("sslrootcert", env.get("PGSSLROOTCERT"));
        String url = "jdbc:postgresql://" + env.get("PGHOST") + ":" + env.get("PGPORT") + "/" + env.get("PGDATABASE");
        for (String password : passwords) {
            p.put("password", password);
            try (Connection c = DriverManager.getConnection(url, p)) {
                ResultSet r = c.createStatement().executeQuery("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()");
                System.out.println(r.next() && r.getBoolean(1));
            } catch (SQLException e) {
                System.out.println(e.getSQLState());
            }
        }
    }
}
