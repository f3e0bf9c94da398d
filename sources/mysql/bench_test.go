package mysql

import (
	"fmt"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sources"
)

// BenchmarkCheck times a check of 10,000 tables, with its comparison, against the three catalog queries that it sends,
// whose rows are read and thrown away. The two take turns, so that both meet the same load.
func BenchmarkCheck(b *testing.B) {
	const tables = 10_000
	f := newFixture(b, testserver.StartMySQL(b, testserver.MySQLOptions{
		Flags: []string{"--innodb-file-per-table=0", "--innodb-buffer-pool-size=512M", "--table-definition-cache=12000"},
	}))
	statements := []string{"SET sql_log_bin = 0", "GRANT REFERENCES ON $db.* TO $user"}
	for i := range tables {
		statements = append(statements, fmt.Sprintf(`CREATE TABLE t%d (id bigint PRIMARY KEY, name varchar(40) NOT NULL UNIQUE,
			total decimal(12,2), state enum('new', 'paid'), placed datetime)`, i))
	}
	f.exec(statements...)
	must(b, f.create())
	s, err := f.checker.pool.connect(b.Context())
	must(b, err)
	defer s.close()
	var bare, whole time.Duration
	for b.Loop() {
		start := time.Now()
		for _, query := range []string{tablesQuery, columnsQuery, keysQuery} {
			must(b, s.each(query+f.checker.selection.condition, func(row) {}))
		}
		bare += time.Since(start)
		start = time.Now()
		schema, err := f.check()
		must(b, err)
		if changes := sources.Compare(*f.baseline, schema); len(schema.Tables) != tables || len(changes) > 0 {
			b.Fatalf("got %d tables and %d changes", len(schema.Tables), len(changes))
		}
		whole += time.Since(start)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(bare.Seconds()*1000/float64(b.N), "queries-ms")
	b.ReportMetric(whole.Seconds()*1000/float64(b.N), "check-ms")
	b.ReportMetric(whole.Seconds()/bare.Seconds(), "check/queries")
}
