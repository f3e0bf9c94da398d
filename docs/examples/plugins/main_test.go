package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

const plumblineModule = "github.com/plumbline-db/plumbline"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// buildInAnotherModule copies this program into a module that requires Plumbline, where the compiler refuses what is
// internal. That module starts from Plumbline's own requirements, so it needs no network.
func buildInAnotherModule(t *testing.T) (binary string) {
	root, err := filepath.Abs("../../..")
	must(t, err)
	module := t.TempDir()
	must(t, os.CopyFS(module, os.DirFS(".")))
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(module, name), text, 0o600))
	}
	testserver.DependOnSource(t)
	for _, args := range [][]string{
		{"mod", "edit", "-module", "example.com/custom", "-require", plumblineModule + "@v0.0.0", "-replace", plumblineModule + "=" + root},
		{"build", testserver.RaceFlag(), "-buildvcs=false", "-ldflags=-s", "-o", "custom"},
	} {
		command := exec.Command("go", args...)
		command.Dir, command.Env = module, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
		}
	}
	return filepath.Join(module, "custom")
}

func TestAnotherModuleAddsACheckerAndAProvider(t *testing.T) {
	server := testserver.StartPlumbline(t, testserver.PlumblineOptions{Binary: buildInAnotherModule(t)})
	conn, folder := server.Connect(t), t.TempDir()
	write := func(name, text string) {
		path, next := filepath.Join(folder, name), filepath.Join(folder, "next")
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(next, []byte(text), 0o600))
		must(t, os.Rename(next, path))
	}
	expect := func(sql string, want ...string) {
		t.Helper()
		rows, _ := conn.Query(t.Context(), sql)
		got, err := pgx.CollectRows(rows, pgx.RowTo[string])
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s\ngot %q and %v, want %q", sql, got, err, want)
		}
	}

	write("exports/orders.csv", "id;total\n")
	server.Exec(t, `CREATE CONNECTION exports TO FOLDER (PATH '`+folder+`/exports');
		CREATE SOURCE nightly FROM CSV CONNECTION exports (DELIMITER ';') FOR ALL TABLES`)
	write("exports/orders.csv", "id;amount\n")
	server.Exec(t, `ALTER SOURCE nightly CHECK SCHEMA`)
	expect(`SELECT concat_ws(' ', object, kind, old_value, new_value, severity) FROM mz_source_schema_changes`,
		"orders column_renamed total amount breaking")

	const outlooks = `SELECT table_name || ' ' || bounded_outlook FROM conformance.objects WHERE table_name IS NOT NULL ORDER BY 1`
	for _, name := range []string{"region=oslo/ledger", "region=lyon/ledger", "region=pune/ledger", "region=oslo/orders", "region=pune/orders"} {
		write("backups/"+name, "")
	}
	server.Exec(t, `CREATE CONNECTION backups TO FOLDER (PATH '`+folder+`/backups');
		CREATE TOPOLOGY copies FROM MIRRORS CONNECTION backups;
		ALTER RANGE default IN TOPOLOGY copies CONFIGURE ZONE USING num_replicas = 3, constraints = '{+region=lyon: 1}';
		REFRESH TOPOLOGY copies`)
	expect(outlooks, "ledger ok", "orders manual")
	write("backups/region=lyon/orders", "")
	server.Exec(t, `REFRESH TOPOLOGY copies`)
	expect(outlooks, "ledger ok", "orders ok")
	server.Stop(t)
}
