package clienttest_test

import (
	"fmt"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

var echoedQuery = regexp.MustCompile(`(?s)\*+ QUERY \*+/?\n(.*?)\n/?\*{20}`)

// BenchmarkCatalog asks Plumbline and PostgreSQL, in turn, about a relation that is the same on both.
// The metric x-postgres is PostgreSQL's time over Plumbline's: above 1, Plumbline is faster.
func BenchmarkCatalog(b *testing.B) {
	server, postgres := testserver.StartPlumbline(b, testserver.PlumblineOptions{}), testserver.SharedPostgres(b).NewDatabase(b)
	conns := [2]*pgx.Conn{server.Connect(b), postgres.Connect(b)}
	compare := func(b *testing.B, queries ...string) {
		var took [2]time.Duration
		for warm := false; !warm || b.Loop(); warm = true {
			for i, conn := range conns {
				start := time.Now()
				for _, query := range queries {
					must(b, conn.PgConn().Exec(b.Context(), query).Close())
				}
				if warm {
					took[i] += time.Since(start)
				}
			}
		}
		b.ReportMetric(float64(took[1])/float64(took[0]), "x-postgres")
	}

	b.Run("psql-describe", func(b *testing.B) {
		needPsql(b)
		out, err := client(b, server, "psql", "-X", "--echo-hidden", "-c", `\d+ pg_class`).Output()
		must(b, err)
		var queries []string
		for _, match := range echoedQuery.FindAllStringSubmatch(string(out), -1) {
			queries = append(queries, match[1])
		}
		if len(queries) == 0 {
			b.Fatalf("psql echoed no query: %s", out)
		}
		compare(b, queries...)
	})
	b.Run("information_schema", func(b *testing.B) {
		compare(b, "SELECT * FROM information_schema.columns WHERE table_schema = 'pg_catalog' AND table_name = 'pg_class'")
	})
	b.Run("jdbc-getColumns", func(b *testing.B) {
		url := func(port int, database, user string) string {
			return fmt.Sprintf("jdbc:postgresql://%s:%d/%s?user=%s", testserver.Host, port, database, user)
		}
		out, err := client(b, server, java(b, "TimeColumns.java", strconv.Itoa(b.N),
			url(server.Port, "plumbline", "plumbline"), url(postgres.Server.Port, postgres.Name, testserver.PostgresUser))...).Output()
		must(b, err)
		var ours, theirs float64
		_, err = fmt.Sscan(string(out), &ours, &theirs)
		must(b, err)
		b.ReportMetric(theirs/ours, "x-postgres")
	})
}
