package servetest

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/plumbline-db/plumbline/internal/backup"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

var mayMount = flag.Bool("tmpfs", false, "also fill a file system of the test's own, which needs root")

func TestAFileSizeLimitLosesNothing(t *testing.T) {
	t.Parallel()
	server := start(t)
	limit := func(bytes uint64) {
		must(t, unix.Prlimit(server.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	exhaust(t, server, func() { limit(256 << 10) }, func() { limit(unix.RLIM_INFINITY) })
}

func TestAFullDiskLosesNothing(t *testing.T) {
	if !*mayMount {
		t.Skip("needs -tmpfs")
	}
	dir := t.TempDir()
	must(t, unix.Mount("tmpfs", dir, "tmpfs", 0, "size=8m,mode=700"))
	t.Cleanup(func() { must(t, unix.Unmount(dir, unix.MNT_DETACH)) })
	server, ballast := testserver.StartPlumbline(t, testserver.PlumblineOptions{DataDir: dir}), filepath.Join(dir, "ballast")
	exhaust(t, server, func() {
		if os.WriteFile(ballast, make([]byte, 8<<20), 0o600) == nil {
			t.Fatal("the disk is not full")
		}
		server.Restart(t) // a start needs no room
	}, func() { must(t, os.Remove(ballast)) })
}

// exhaust takes a server's room away, writes until it refuses, and gives the room back.
func exhaust(t *testing.T, server *testserver.Plumbline, takeRoom, giveRoom func()) {
	db, connection := newShop(t)
	server.Exec(t, through(db.Server.Port, connection)+hourlyShop)
	takeRoom()
	conn, stored := server.Connect(t), 0
	create := func() error {
		return execute(t, conn, fmt.Sprintf("CREATE PARAMETER p%d TYPE text DEFAULT 'x' COMMENT '%s'", stored, strings.Repeat("x", 6000)))
	}
	wantStored := func() {
		t.Helper()
		if got := ask(t, conn, "SELECT count(*) FROM mz_system_parameters WHERE name ~ '^p[0-9]'"); got != fmt.Sprint(stored) {
			t.Errorf("%s parameters exist, and %d were acknowledged", got, stored)
		}
	}
	err := create()
	for ; err == nil && stored < 1000; err = create() {
		stored++
	}
	wantRefusal(t, err, "53100", "Check the space")
	wantStored()

	// What cannot be stored is not shown either, and is found again later.
	db.Exec(t, `DO $$BEGIN FOR i IN 1..400 LOOP EXECUTE format('ALTER TABLE orders ADD %I int', repeat('c', 60) || i); END LOOP; END$$`)
	const changes = "SELECT count(*) FROM mz_source_schema_changes"
	wantRefusal(t, execute(t, conn, "ALTER SOURCE shop CHECK SCHEMA"), "53100", "")
	if got := ask(t, conn, changes); got != "0" {
		t.Errorf("%s changes are shown, and not stored", got)
	}
	_, err = backup.Save(t.Context(), server.Options.DataDir, filepath.Join(t.TempDir(), "catalog.backup"))
	must(t, err)

	giveRoom()
	must(t, create())
	stored++
	await(t, conn, changes, "400")
	server.Restart(t)
	conn = server.Connect(t)
	wantStored()
}
