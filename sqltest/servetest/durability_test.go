package servetest

import (
	"flag"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/backup"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

var (
	kills = flag.Int("kills", 5, "how often to kill the server under load")
	seed  = flag.Uint64("seed", 1, "the seed of the statements and of the moments")
)

func TestKillsLoseNothingThatWasAcknowledged(t *testing.T) {
	t.Parallel()
	server, writers, moments := start(t), newLoad(*seed), rand.New(rand.NewPCG(*seed, 0))
	var unanswered, kept int
	for range *kills {
		end := writers.begin(t, server)
		time.Sleep(time.Duration(moments.Int64N(int64(100 * time.Millisecond))))
		server.Kill(t)
		end()
		server.Start(t)
		u, k := writers.verify(t, server.Connect(t))
		unanswered, kept = unanswered+u, kept+k
	}
	t.Logf("%d kills; statements by writer: %v; %d had no answer, and %d of those were committed", *kills, writers.acknowledged(), unanswered, kept)
}

func TestABackupUnderLoadRestoresWhole(t *testing.T) {
	t.Parallel()
	server, writers := start(t), newLoad(*seed)
	end := writers.begin(t, server)
	acknowledgedBefore := map[string][]int{}
	for range 2 {
		path := filepath.Join(t.TempDir(), "catalog.backup")
		acknowledgedBefore[path] = writers.acknowledged()
		_, err := backup.Save(t.Context(), server.Options.DataDir, path)
		must(t, err)
		time.Sleep(100 * time.Millisecond)
	}
	end()
	for path, least := range acknowledgedBefore {
		dir := t.TempDir()
		must(t, backup.Restore(path, dir, ""))
		restored := testserver.StartPlumbline(t, testserver.PlumblineOptions{DataDir: dir}).Connect(t)
		for i, w := range writers {
			w.prefixIn(t, restored, least[i])
		}
	}
}
