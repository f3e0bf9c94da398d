package session_test

import (
	"strconv"
	"testing"

	"github.com/plumbline-db/plumbline/internal/session"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

// BenchmarkRoundTrips runs the same work on Plumbline and on PostgreSQL. Allocations include the client's.
func BenchmarkRoundTrips(b *testing.B) {
	servers := map[string]string{
		"plumbline": newFixture(b, session.Limits{}).url(""),
		"postgres":  testserver.SharedPostgres(b).NewDatabase(b).URL(),
	}
	for name, url := range servers {
		c := connect(b, url)
		c.want("CREATE TEMP TABLE t AS SELECT n, 'row ' || n AS s FROM generate_series(1, 100000) n; CREATE UNIQUE INDEX ON t (n); ANALYZE t", "")
		_, err := c.Prepare(b.Context(), "one", "SELECT s FROM t WHERE n = $1", nil)
		must(b, err)
		run := func(work string, each func(key string) error) {
			b.Run(work+"/"+name, func(b *testing.B) {
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					must(b, each(strconv.Itoa(1+i%100000)))
				}
			})
		}
		run("prepared", func(key string) error {
			_, err := c.ExecPrepared(b.Context(), "one", [][]byte{[]byte(key)}, nil, nil).Close()
			return err
		})
		run("simple", func(key string) error { return c.Exec(b.Context(), "SELECT s FROM t WHERE n = "+key).Close() })
		run("rows", func(string) error { return c.Exec(b.Context(), "TABLE t").Close() })
	}
}
