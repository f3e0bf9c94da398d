package store

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/plumbline-db/plumbline/migrations"
)

// countdown kills the process at the nth of the migration's steps, the log line after its commit being the last.
type countdown struct {
	slog.Handler
	left int
}

func (c *countdown) step() {
	if c.left--; c.left < 0 {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	}
}

func (c *countdown) Enabled(context.Context, slog.Level) bool {
	c.step()
	return false
}

func TestAKillDuringAMigrationLosesNothing(t *testing.T) {
	if dir := os.Getenv("STORE_TEST_DIR"); dir != "" {
		c := &countdown{}
		c.left, _ = strconv.Atoi(os.Getenv("STORE_TEST_STEPS"))
		applyMigrations = func(tx migrations.Tx, from, to int) error {
			create := func(collection string) error {
				c.step()
				return tx.Create(collection)
			}
			return migrations.Apply(migrations.Tx{Create: create, Put: tx.Put}, from, to)
		}
		_, err := Open(dir, slog.New(c))
		must(t, err)
		return
	}
	want, killedIn := map[string]string{"a": "1", "b": "2"}, map[int]bool{}
	for steps, finished := 0, false; !finished; steps++ {
		dir := t.TempDir()
		path := filepath.Join(dir, FileName)
		must(t, Create(path, 1, func(tx migrations.Tx) error {
			must(t, tx.Put("secrets", "a", []byte("1")))
			return tx.Put("secrets", "b", []byte("2"))
		}))
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "STORE_TEST_DIR="+dir, fmt.Sprint("STORE_TEST_STEPS=", steps))
		if out, err := child.CombinedOutput(); err != nil && child.ProcessState.Exited() {
			t.Fatalf("%v: %s", err, out)
		}
		version, err := Verify(path)
		must(t, err)
		if finished = child.ProcessState.Success(); !finished {
			killedIn[version] = true
		}
		if copied, err := Verify(path + ".format1.bak"); err != nil || copied != 1 {
			t.Errorf("after %d steps the copy has format %d, %v", steps, copied, err)
		}
		s, err := Open(dir, quiet)
		must(t, err)
		if got := records(t, s); !maps.Equal(got, want) {
			t.Errorf("after %d steps: %v", steps, got)
		}
		must(t, s.Load("replica_system_configurations", nil))
		must(t, s.Close())
	}
	if !maps.Equal(killedIn, map[int]bool{1: true, migrations.Latest(): true}) {
		t.Errorf("kills left the formats %v; want the old and the new", killedIn)
	}
}
