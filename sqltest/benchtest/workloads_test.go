package benchtest_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// A workload is one query, in which :key stands for a random number from 1 to keys.
type workload struct {
	name, protocol, sql string
	keys                int
	reconnects          bool
}

func (f fleet) workloads() []workload {
	const (
		oneRange  = "SELECT * FROM conformance.ranges WHERE topology = 'prod' AND range_id = :key"
		oneSource = "SELECT * FROM mz_internal.mz_source_statistics WHERE id = "
	)
	ids := 2 * f.sources // each source has a subsource
	return []workload{
		{name: "range-prepared", protocol: "prepared", sql: oneRange, keys: f.ranges()},
		{name: "source-prepared", protocol: "prepared", sql: oneSource + "'u' || :key", keys: ids},
		{name: "range-simple", protocol: "simple", sql: oneRange, keys: f.ranges()},
		{name: "source-simple", protocol: "simple", sql: oneSource + "'u:key'", keys: ids},
		{name: "group", protocol: "simple", sql: `
			SELECT leaseholder, count(*), max(range_id) FROM conformance.ranges GROUP BY leaseholder`},
		{name: "join", protocol: "simple", sql: `
			SELECT r.leaseholder, v.kind, count(*) FROM conformance.violations v JOIN conformance.ranges r USING (topology, range_id)
			GROUP BY r.leaseholder, v.kind`},
		{name: "send", protocol: "simple", sql: "SELECT * FROM conformance.ranges"},
		{name: "connect", protocol: "simple", sql: "SELECT 1", reconnects: true},
	}
}

// verify fails unless both servers give the same rows, and some, for the workload's middle key.
func (w workload) verify(t testing.TB, plumbline, postgres *pgx.Conn) {
	t.Helper()
	sql := strings.ReplaceAll(w.sql, ":key", fmt.Sprint(w.keys/2))
	if got, want := sortedRows(t, plumbline, sql), sortedRows(t, postgres, sql); len(want) == 0 || !slices.Equal(got, want) {
		t.Fatalf("%s: Plumbline gave %d rows and PostgreSQL %d, which differ or are none", sql, len(got), len(want))
	}
}

func sortedRows(t testing.TB, conn *pgx.Conn, sql string) (rows []string) {
	results, err := conn.PgConn().Exec(t.Context(), sql).ReadAll()
	must(t, err)
	for _, row := range results[0].Rows {
		rows = append(rows, string(bytes.Join(row, []byte{0})))
	}
	slices.Sort(rows)
	return rows
}

func TestBothServersGiveTheSameAnswers(t *testing.T) {
	f := newFleet(t, 30)
	plumbline, postgres := f.Connect(t), f.mirror(t).Connect(t)
	for _, w := range f.workloads() {
		w.verify(t, plumbline, postgres)
	}
}
