package benchtest_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/plumbline-db/plumbline/internal/placement/placementtest"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

// usualSources is the size at which speed is compared.
const usualSources = 10_000

// A fleet is a Plumbline with sources that each watch one table of a real PostgreSQL, and a topology with as many tables
// and ten times as many ranges. Once settled it checks nothing for an hour.
type fleet struct {
	*testserver.Plumbline
	sources int
}

func (f fleet) ranges() int { return 10 * f.sources }

func newFleet(t testing.TB, sources int) fleet {
	const upstreamTables = 100
	f := fleet{testserver.StartPlumbline(t, testserver.PlumblineOptions{}), sources}
	upstream := testserver.SharedPostgres(t).NewDatabase(t)
	upstream.Exec(t, repeat(upstreamTables, func(i int) string {
		return fmt.Sprintf("CREATE TABLE t%d (id bigint PRIMARY KEY, name text NOT NULL, total numeric, placed timestamptz);", i)
	}))

	file, err := os.Create(filepath.Join(f.Options.FilesDir, "prod.json"))
	must(t, err)
	must(t, errors.Join(placementtest.WriteTopology(file, sources, f.ranges()), file.Close()))

	conn := f.Connect(t)
	run(t, conn, "ALTER SYSTEM SET source_check_interval = '1h'")
	run(t, conn, fmt.Sprintf("CREATE CONNECTION pg TO POSTGRES (HOST '%s', PORT %d, USER '%s', DATABASE '%s')",
		testserver.Host, upstream.Server.Port, testserver.PostgresUser, upstream.Name))
	for i := range sources {
		run(t, conn, fmt.Sprintf("CREATE SOURCE s%d FROM POSTGRES CONNECTION pg FOR TABLES (public.t%d)", i, i%upstreamTables))
	}
	run(t, conn, "CREATE TOPOLOGY prod FROM FILE 'prod.json' WITH (REFRESH INTERVAL = '1h')")
	return f
}

// settle waits until the topology has a report, and every source has been checked since a time.
func (f fleet) settle(t testing.TB, since time.Time) {
	const settled = `SELECT EXISTS (SELECT FROM conformance.ranges)
		AND NOT EXISTS (SELECT FROM mz_source_statistics WHERE schema_checked_at IS NULL OR schema_checked_at < $1)`
	conn := f.Connect(t)
	for deadline := time.Now().Add(10 * time.Minute); time.Now().Before(deadline); {
		asked := time.Now()
		if value[bool](t, conn, settled, since) {
			return
		}
		// The question costs more as the fleet grows. At a fixed pace it would slow the larger one's checks the more.
		const pauseFactor = 20
		time.Sleep(pauseFactor * time.Since(asked))
	}
	t.Fatal("the checks and the report did not end")
}

// mirrored are the relations that PostgreSQL gets, with the indexes that Plumbline has on them.
var mirrored = map[string][]string{
	"conformance.ranges":               {"UNIQUE INDEX ON %s (topology, range_id)", "INDEX ON %s (topology)"},
	"conformance.violations":           {"INDEX ON %s (topology)"},
	"conformance.stores":               nil,
	"mz_internal.mz_source_statistics": {"UNIQUE INDEX ON %s (id)"},
}

// mirror copies the fleet's rows into a PostgreSQL that has the memory to hold, hash and sort them.
func (f fleet) mirror(t testing.TB) *testserver.PostgresDatabase {
	options := testserver.PostgresOptions{Settings: []string{"shared_buffers=512MB", "work_mem=256MB", "random_page_cost=1.1"}}
	db := testserver.StartPostgres(t, options).NewDatabase(t)
	from, to := f.Connect(t), db.Connect(t)
	run(t, to, "CREATE SCHEMA conformance; CREATE SCHEMA mz_internal")
	for name, indexes := range mirrored {
		run(t, to, value[string](t, from, `
			SELECT format('CREATE TABLE %s (%s);', $1::text, string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' ORDER BY attnum))
				|| string_agg(format('COMMENT ON COLUMN %s.%I IS %L;', $1::text, attname, col_description(attrelid, attnum)), '')
			FROM pg_attribute WHERE attrelid = $1::text::regclass AND attnum > 0`, name))
		var rows strings.Builder
		_, err := from.PgConn().CopyTo(t.Context(), &rows, "COPY (TABLE "+name+") TO STDOUT")
		must(t, err)
		_, err = to.PgConn().CopyFrom(t.Context(), strings.NewReader(rows.String()), "COPY "+name+" FROM STDIN")
		must(t, err)
		for _, index := range indexes {
			run(t, to, "CREATE "+fmt.Sprintf(index, name))
		}
	}
	run(t, to, "VACUUM (FREEZE, ANALYZE)")
	run(t, to, "CHECKPOINT")
	return db
}

func repeat(n int, text func(int) string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(text(i))
	}
	return all.String()
}

func run(t testing.TB, conn *pgx.Conn, sql string) {
	t.Helper()
	must(t, conn.PgConn().Exec(t.Context(), sql).Close())
}

func value[T any](t testing.TB, conn *pgx.Conn, sql string, args ...any) (v T) {
	t.Helper()
	must(t, conn.QueryRow(t.Context(), sql, args...).Scan(&v))
	return v
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
