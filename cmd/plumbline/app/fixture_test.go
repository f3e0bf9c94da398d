package app_test

import (
	"flag"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/plumbline-db/plumbline/cmd/plumbline/app"
	"github.com/plumbline-db/plumbline/internal/server"
)

var rewrite = flag.Bool("rewrite", false, "store what is generated in the golden files")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *rewrite {
		must(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	must(t, err)
	gotLines, wantLines := strings.Split(got+"\n(end)", "\n"), strings.Split(string(want)+"\n(end)", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s:%d is stale; run `make generate`:\n- %s\n+ %s", path, i+1, wantLines[i], gotLines[i])
		}
	}
}

func declared(t *testing.T) *server.Features {
	t.Helper()
	features, err := server.Declared(server.Plugins(app.Builtin()))
	must(t, err)
	return features
}

// serve starts a server in this process, and returns a session of its administrator.
func serve(t *testing.T, plugins app.Plugins, parameters string) *pgx.Conn {
	t.Helper()
	s, err := server.Start(t.Context(), server.Config{
		Listen: "127.0.0.1:0", HTTP: "off", DataDir: t.TempDir(), FilesDir: t.TempDir(),
		Parameters: parameters, ParametersInterval: 10 * time.Millisecond,
		Plugins: server.Plugins(plugins), Log: slog.New(slog.DiscardHandler),
	})
	must(t, err)
	t.Cleanup(func() { must(t, s.Stop()) })
	conn, err := pgx.Connect(t.Context(), "postgres://plumbline@"+s.SQLAddr().String()+"/plumbline")
	must(t, err)
	return conn
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}
