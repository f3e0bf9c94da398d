package topology_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/plumbline-db/plumbline/internal/placement/placementtest"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

// writeTopology replaces the server's prod.json in one step.
func writeTopology(t testing.TB, server *testserver.Plumbline, tables, ranges int) {
	t.Helper()
	f, err := os.CreateTemp(server.Options.FilesDir, "next")
	if err != nil {
		t.Fatal(err)
	}
	err = errors.Join(placementtest.WriteTopology(f, tables, ranges), f.Close(), os.Rename(f.Name(), filepath.Join(server.Options.FilesDir, "prod.json")))
	if err != nil {
		t.Fatal(err)
	}
}

// during calls query again and again until refresh has returned on a session of its own.
func during(t testing.TB, server *testserver.Plumbline, query func(*pgx.Conn) error) {
	t.Helper()
	reader, writer := server.Connect(t), server.Connect(t)
	done := make(chan error, 1)
	go func() {
		_, err := writer.Exec(t.Context(), "REFRESH TOPOLOGY prod")
		done <- err
	}()
	for finished := false; !finished; {
		finished = len(done) > 0
		if err := query(reader); err != nil {
			t.Fatal(err)
		}
	}
	if err := <-done; err != nil {
		t.Fatal(err)
	}
}

func TestRelationsChangeTogether(t *testing.T) {
	server := testserver.StartPlumbline(t, testserver.PlumblineOptions{})
	writeTopology(t, server, 10, 1500)
	server.Exec(t, "CREATE TOPOLOGY prod FROM FILE 'prod.json'")
	const query = `
		SELECT r.ranges, ARRAY[r.ranges, r.objects, r.violations], ARRAY[(SELECT count(DISTINCT range_id) FROM ranges),
			(SELECT count(*) FROM objects), (SELECT count(*) FROM violations JOIN ranges USING (topology, range_id))]
		FROM reports AS r JOIN topologies USING (report_id)`
	for round := range 3 {
		size, seen := 2000+500*round, 0
		writeTopology(t, server, 20+round, size)
		during(t, server, func(conn *pgx.Conn) error {
			var stated, counted []int64
			if err := conn.QueryRow(t.Context(), query).Scan(&seen, &stated, &counted); err != nil || !slices.Equal(stated, counted) {
				return errors.Join(err, fmt.Errorf("the report states %v, and its relations hold %v", stated, counted))
			}
			return nil
		})
		if seen != size {
			t.Errorf("after the refresh the report has %d ranges, want %d", seen, size)
		}
	}
}

// BenchmarkQueriesDuringRefresh looks ranges up, a millisecond apart, while the server reads and judges a million.
func BenchmarkQueriesDuringRefresh(b *testing.B) {
	const ranges = 1_000_000
	server := testserver.StartPlumbline(b, testserver.PlumblineOptions{})
	writeTopology(b, server, 10_000, ranges)
	server.Exec(b, "CREATE TOPOLOGY prod FROM FILE 'prod.json' WITH (REFRESH INTERVAL = '1h')")
	var waits []time.Duration
	for b.Loop() {
		during(b, server, func(conn *pgx.Conn) error {
			time.Sleep(time.Millisecond)
			defer func(start time.Time) { waits = append(waits, time.Since(start)) }(time.Now())
			const query = "SELECT start_key FROM ranges WHERE topology = 'prod' AND range_id = $1"
			return conn.QueryRow(b.Context(), query, 1+len(waits)*7919%ranges).Scan(new(string))
		})
	}
	slices.Sort(waits)
	b.ReportMetric(float64(len(waits)), "queries")
	for unit, i := range map[string]int{"median-ms": len(waits) / 2, "p99-ms": len(waits) * 99 / 100, "max-ms": len(waits) - 1} {
		b.ReportMetric(waits[i].Seconds()*1000, unit)
	}
}
