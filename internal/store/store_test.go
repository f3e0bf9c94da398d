package store

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/migrations"
)

var quiet = slog.New(slog.DiscardHandler)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func records(t *testing.T, s *Store) map[string]string {
	t.Helper()
	got := map[string]string{}
	must(t, s.Load("secrets", func(key string, value []byte) error {
		got[key] = string(value)
		return nil
	}))
	return got
}

// filled returns a closed store of many pages, and its records.
func filled(t *testing.T) (dir string, want map[string]string) {
	t.Helper()
	dir, want = t.TempDir(), map[string]string{}
	s, err := Open(dir, quiet)
	must(t, err)
	for round := range 3 {
		var writes []catalog.Write
		for i := range 100 {
			key, value := fmt.Sprint("key", i), fmt.Sprintf("value %d of round %d %s", i, round, strings.Repeat("x", 200))
			writes, want[key] = append(writes, catalog.Write{Collection: "secrets", Key: key, Value: []byte(value)}), value
		}
		must(t, s.Commit(writes))
	}
	must(t, s.Commit([]catalog.Write{{Collection: "secrets", Key: "key7"}}))
	delete(want, "key7")
	must(t, s.Close())
	return dir, want
}

func read(t *testing.T, dir string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, FileName))
	must(t, err)
	return content
}

func wantRefused(t *testing.T, dir string, why error) {
	t.Helper()
	before := read(t, dir)
	if _, err := Open(dir, quiet); !errors.Is(err, why) {
		t.Errorf("got %v, want %v", err, why)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || !bytes.Equal(read(t, dir), before) {
		t.Error("the folder was changed")
	}
}

func TestRecordsSurviveReopening(t *testing.T) {
	dir, want := filled(t)
	s, err := Open(dir, quiet)
	must(t, err)
	if got := records(t, s); !maps.Equal(got, want) {
		t.Errorf("got %d records, want %d", len(got), len(want))
	}
	must(t, s.Close())
}

func TestACommitIsAllOrNothing(t *testing.T) {
	s, err := Open(t.TempDir(), quiet)
	must(t, err)
	err = s.Commit([]catalog.Write{{Collection: "secrets", Key: "a", Value: []byte("1")}, {Collection: "nowhere", Key: "b", Value: []byte("2")}})
	if err == nil || len(records(t, s)) != 0 {
		t.Errorf("got %v and %v", err, records(t, s))
	}
	must(t, s.Close())
}

func TestAFolderInUseIsRefused(t *testing.T) {
	dir, _ := filled(t)
	s, err := Open(dir, quiet)
	must(t, err)
	wantRefused(t, dir, ErrInUse)
	must(t, s.Close())
}

func TestANewerFormatIsRefused(t *testing.T) {
	dir, _ := filled(t)
	s, err := Open(dir, quiet)
	must(t, err)
	must(t, update(s.db, func(w *writer) error {
		w.version = migrations.Latest() + 1
		return nil
	}))
	must(t, s.Close())
	wantRefused(t, dir, ErrNewer)
}

func TestDamageIsRefused(t *testing.T) {
	source, _ := filled(t)
	good, page := read(t, source), os.Getpagesize()
	for name, content := range map[string][]byte{
		"empty":          {},
		"text":           []byte("not a database"),
		"zeros":          make([]byte, len(good)),
		"cut short":      good[:3*page],
		"no data pages":  append(bytes.Clone(good[:2*page]), make([]byte, len(good)-2*page)...),
		"altered record": bytes.ReplaceAll(good, []byte("value 42 of round 2"), []byte("value 42 of round 9")),
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			must(t, os.WriteFile(filepath.Join(dir, FileName), content, 0o600))
			wantRefused(t, dir, ErrDamaged)
		})
	}
}

// Damage to a page that is not in use does no harm, so either outcome is right; a crash or a wrong record is not.
func TestRandomDamageIsRefusedOrHarmless(t *testing.T) {
	source, want := filled(t)
	good, page := read(t, source), os.Getpagesize()
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for round := range 400 {
		content, dir := bytes.Clone(good), t.TempDir()
		offset := page*(2+random.IntN(len(good)/page-2)) + random.IntN([]int{16, 64, page}[round%3])
		content[offset] ^= byte(1 + random.IntN(255))
		must(t, os.WriteFile(filepath.Join(dir, FileName), content, 0o600))
		s, err := Open(dir, quiet)
		if errors.Is(err, ErrDamaged) {
			refused++
			continue
		}
		must(t, err)
		if !maps.Equal(records(t, s), want) {
			t.Errorf("damage at %d went unnoticed", offset)
		}
		must(t, s.Close())
	}
	if refused == 0 {
		t.Error("no damage hit a page in use")
	}
}
