package localsql_test

import (
	"log/slog"
	"maps"
	"testing"

	"github.com/plumbline-db/plumbline/internal/localsql"
	"github.com/plumbline-db/plumbline/internal/server"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAReaderKeepsItsSnapshotAndItsRole(t *testing.T) {
	s, err := server.Start(t.Context(), server.Config{
		Listen: "127.0.0.1:0", HTTP: "off", DataDir: t.TempDir(), FilesDir: t.TempDir(), Log: slog.New(slog.DiscardHandler),
	})
	must(t, err)
	defer func() { must(t, s.Stop()) }()
	writer, err := s.Local("plumbline")
	must(t, err)
	defer writer.Close()
	must(t, writer.Exec(t.Context(), "CREATE ROLE viewer"))
	reader, err := localsql.Begin(t.Context(), s, "viewer")
	must(t, err)
	defer reader.Close()

	for _, change := range []string{"CREATE CLUSTER a (SIZE 's')", "CREATE CLUSTER b (SIZE 's')"} {
		rows, err := reader.Query(t.Context(), "SELECT count(*), current_user, $1::text AS given, NULL AS absent FROM mz_clusters", "it's")
		must(t, err)
		if want := (localsql.Row{"count": "1", "current_user": "viewer", "given": "it's"}); !maps.Equal(rows[0], want) {
			t.Errorf("got %v, want %v", rows[0], want)
		}
		must(t, writer.Exec(t.Context(), change))
	}
	if _, err := reader.Query(t.Context(), "SELECT * FROM mz_catalog_raw"); err == nil {
		t.Error("a read-only role read mz_catalog_raw")
	}
}
