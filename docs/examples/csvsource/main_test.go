package main

import (
	"context"
	"fmt"
	"go/build"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/plumbline-db/plumbline/cmd/plumbline/app"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestItImportsOnlyWhatAnotherModuleMay(t *testing.T) {
	program, err := build.ImportDir(".", 0)
	must(t, err)
	for _, path := range program.Imports {
		if strings.Contains(path, "/internal/") {
			t.Errorf("it imports %s", path)
		}
	}
}

func serve(t *testing.T) *pgx.Conn {
	address := fmt.Sprintf("%s:%d", testserver.Host, testserver.FreePort(t))
	args := []string{"serve", "--listen", address, "--http", "off", "--data-dir", t.TempDir(), "--files-dir", t.TempDir()}
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan int)
	go func() { ended <- app.Run(ctx, plugins(), args, io.Discard, t.Output()) }()
	t.Cleanup(func() {
		stop()
		if code := <-ended; code != 0 {
			t.Errorf("the server ended with %d", code)
		}
	})
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		conn, err := pgx.Connect(ctx, "postgres://plumbline@"+address+"/plumbline")
		if err == nil || time.Now().After(deadline) {
			must(t, err)
			return conn
		}
	}
}

func TestARenamedHeaderShowsInSQL(t *testing.T) {
	conn, folder := serve(t), t.TempDir()
	exec := func(sql string) {
		_, err := conn.Exec(t.Context(), sql)
		must(t, err)
	}
	must(t, os.WriteFile(filepath.Join(folder, "orders.csv"), []byte("id;total\n"), 0o600))
	exec(`CREATE CONNECTION exports TO FOLDER (PATH '` + folder + `')`)
	exec(`CREATE SOURCE nightly FROM CSV CONNECTION exports (DELIMITER ';') FOR ALL TABLES`)
	must(t, os.WriteFile(filepath.Join(folder, "next"), []byte("id;amount\n"), 0o600))
	must(t, os.Rename(filepath.Join(folder, "next"), filepath.Join(folder, "orders.csv")))
	exec(`ALTER SOURCE nightly CHECK SCHEMA`)
	var got string
	must(t, conn.QueryRow(t.Context(), `SELECT concat_ws(' ', object, kind, old_value, new_value, severity) FROM mz_source_schema_changes`).Scan(&got))
	if want := "orders column_renamed total amount breaking"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
