package postgres

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

// BenchmarkCheck10000Tables holds a whole check, as ALTER SOURCE ... CHECK SCHEMA on the real program, against the bare
// queries that it sends, whose rows are thrown away undecoded. The two take turns, and the ratios are of medians.
func BenchmarkCheck10000Tables(b *testing.B) {
	server := testserver.SharedPostgres(b)
	db := server.NewDatabase(b)
	db.Exec(b, `DO $$ BEGIN FOR i IN 1..10000 LOOP
		EXECUTE format('CREATE TABLE t%s (id bigint PRIMARY KEY, a int NOT NULL, b varchar(80), c numeric(12,2), d timestamptz,
			e boolean, f uuid, g date, h float8, i smallint)', i);
		IF i % 100 = 0 THEN COMMIT; END IF;
	END LOOP; END $$`)
	db.Exec(b, `VACUUM ANALYZE pg_class, pg_attribute, pg_index, pg_type`)
	client := testserver.StartPlumbline(b, testserver.PlumblineOptions{}).Connect(b)
	exec := func(sql string) {
		_, err := client.Exec(b.Context(), sql)
		must(b, err)
	}
	exec(fmt.Sprintf(`CREATE CONNECTION pg TO POSTGRES (HOST '%s', PORT %d, USER '%s', DATABASE '%s')`,
		testserver.Host, server.Port, testserver.PostgresUser, db.Name))
	exec(`CREATE SOURCE big FROM POSTGRES CONNECTION pg FOR ALL TABLES WITH (CHECK INTERVAL '1h')`)

	w, upstream := startWatching(b, source(connection(db, server.NewLogin(b)), "")), db.Connect(b).PgConn()
	bare := func() {
		discard(b, upstream, listingQueries(upstream, w.filter, ""))
		discard(b, upstream, detailQueries(w.selected.oids))
	}
	check := func() { exec(`ALTER SOURCE big CHECK SCHEMA`) }
	var bares, quiets, changeds []time.Duration
	for round := 0; b.Loop(); round++ {
		bares = append(bares, timed(bare))
		db.Exec(b, fmt.Sprintf(`ALTER TABLE t%d ADD extra%d int`, 1+round%10000, round))
		changeds = append(changeds, timed(check))
		check() // the first after a change has a new baseline to look at
		quiets = append(quiets, timed(check))
	}
	b.ReportMetric(median(bares)*1000, "bare-ms")
	b.ReportMetric(median(quiets)/median(bares), "quiet/bare")
	b.ReportMetric(median(changeds)/median(bares), "changed/bare")
}

func discard(b *testing.B, conn *pgconn.PgConn, queries []query) {
	var batch pgconn.Batch
	for _, q := range queries {
		batch.ExecParams(q.sql, q.arguments, nil, nil, nil)
	}
	must(b, conn.ExecBatch(b.Context(), &batch).Close())
}

func timed(run func()) time.Duration {
	began := time.Now()
	run()
	return time.Since(began)
}

func median(samples []time.Duration) float64 {
	slices.Sort(samples)
	return samples[len(samples)/2].Seconds()
}
