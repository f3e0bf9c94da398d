package demo

import (
	"log/slog"
	"path/filepath"
	"testing"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/conformance/file"
	"github.com/plumbline-db/plumbline/internal/server"
)

func TestOrdersConformsByWaitingAndLedgerDoesNot(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	folder := t.TempDir()
	d := newDatabase(filepath.Join(folder, "prod.json"))
	must(d.rezone())
	for range orderRanges {
		must(d.repairOne())
	}
	s, err := server.Start(t.Context(), server.Config{
		Listen: "127.0.0.1:0", HTTP: "off", DataDir: t.TempDir(), FilesDir: folder, Log: slog.New(slog.DiscardHandler),
		Plugins: server.Plugins{Topologies: []conformance.Kind{file.Kind()}},
	})
	must(err)
	defer func() { must(s.Stop()) }()
	local, err := s.Local("plumbline")
	must(err)
	defer local.Close()
	must(local.Exec(t.Context(), "CREATE TOPOLOGY prod FROM FILE 'prod.json'"))
	result, err := local.Query(t.Context(), "SELECT format('%s', array_agg(table_name)) FROM conformance.objects WHERE bounded_outlook <> 'ok'")
	must(err)
	if got := *result.Rows[0][0]; got != "{ledger}" {
		t.Errorf("still misplaced: %s", got)
	}
}
