package catalog_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/catalog"
)

type pet struct {
	Name   string   `json:"name"`
	Owners []string `json:"owners,omitempty"`
	Chip   string   `json:"chip,omitempty"`
}

func (p *pet) Redacted() *pet { return &pet{Name: p.Name} }

func petName(p *pet) string { return p.Name }

var (
	pets   = catalog.Durable("pets", petName, catalog.Index[pet]{Name: "owner", Values: func(p *pet) []string { return p.Owners }})
	strays = catalog.Volatile("strays", petName)
)

// memoryStore holds the one durable collection.
type memoryStore struct {
	records map[string][]byte
	commits int
	failure error
}

func (m *memoryStore) Load(_ string, each func(string, []byte) error) error {
	for key, value := range m.records {
		if err := each(key, value); err != nil {
			return err
		}
	}
	return nil
}

func (m *memoryStore) Commit(writes []catalog.Write) error {
	if m.failure != nil {
		return m.failure
	}
	m.commits++
	for _, w := range writes {
		if m.records[w.Key] = w.Value; w.Value == nil {
			delete(m.records, w.Key)
		}
	}
	return nil
}

func newStore() *memoryStore { return &memoryStore{records: map[string][]byte{}} }

func open(t *testing.T, store catalog.Store) *catalog.Catalog {
	t.Helper()
	c, err := catalog.Open(catalog.Config{Store: store, Collections: []catalog.Declared{pets, strays}})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func put(t *testing.T, c *catalog.Catalog, collection *catalog.Collection[pet], records ...*pet) {
	t.Helper()
	err := c.Update(func(tx *catalog.Txn) error {
		for _, record := range records {
			collection.Put(tx, record)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func wantNames(t *testing.T, got []*pet, want ...string) {
	t.Helper()
	var names []string
	for _, p := range got {
		names = append(names, p.Name)
	}
	if !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestAReaderNeitherWaitsForAWriterNorSeesIt(t *testing.T) {
	c := open(t, nil)
	put(t, c, pets, &pet{Name: "a"})
	before := c.Snapshot()
	err := c.Update(func(tx *catalog.Txn) error {
		pets.Put(tx, &pet{Name: "b"})
		wantNames(t, pets.All(tx), "a", "b")
		wantNames(t, pets.All(c.Snapshot()), "a") // would deadlock if it waited
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	wantNames(t, pets.All(before), "a")
	wantNames(t, pets.All(c.Snapshot()), "a", "b")
	if c.Snapshot().Same(before, pets) || !c.Snapshot().Same(before, strays) {
		t.Error("Same does not follow the collections that changed")
	}
}

func TestOnlyDurableDifferencesReachTheStore(t *testing.T) {
	store := newStore()
	c := open(t, store)
	put(t, c, pets, &pet{Name: "a"})
	put(t, c, pets, &pet{Name: "a"})
	put(t, c, strays, &pet{Name: "b"})
	if store.commits != 1 {
		t.Errorf("%d commits, want 1", store.commits)
	}
	reopened := open(t, store).Snapshot()
	wantNames(t, pets.All(reopened), "a")
	wantNames(t, strays.All(reopened))
}

func TestAFailedCommitIsNeverSeen(t *testing.T) {
	store := newStore()
	c := open(t, store)
	store.failure = errors.New("disk full")
	err := c.Update(func(tx *catalog.Txn) error {
		pets.Put(tx, &pet{Name: "a"})
		strays.Put(tx, &pet{Name: "a"})
		return nil
	})
	if !errors.Is(err, store.failure) {
		t.Fatalf("got %v", err)
	}
	store.failure = nil
	put(t, c, pets, &pet{Name: "b"})
	wantNames(t, pets.All(c.Snapshot()), "b")
	wantNames(t, strays.All(c.Snapshot()))
}

func TestAPanicReleasesTheWriter(t *testing.T) {
	c := open(t, nil)
	func() {
		defer func() { _ = recover() }()
		_ = c.Update(func(tx *catalog.Txn) error {
			pets.Put(tx, &pet{Name: "a"})
			panic("bug")
		})
	}()
	put(t, c, pets, &pet{Name: "b"})
	wantNames(t, pets.All(c.Snapshot()), "b")
}

func TestLookUpsMatchWholeValues(t *testing.T) {
	c := open(t, nil)
	put(t, c, pets,
		&pet{Name: catalog.Key("u1", "x"), Owners: []string{"ann", ""}},
		&pet{Name: catalog.Key("u10", "y"), Owners: []string{"ann", "anna", "ann"}},
		&pet{Name: "u1"})
	s := c.Snapshot()
	for range 20 { // the later rounds are answered from maps
		wantNames(t, pets.Under(s, "u1"), catalog.Key("u1", "x"))
		wantNames(t, pets.By(s, "owner", "ann"), catalog.Key("u1", "x"), catalog.Key("u10", "y"))
		wantNames(t, pets.By(s, "owner", "an"))
		wantNames(t, pets.By(s, "owner", ""), catalog.Key("u1", "x"))
		if pets.Get(s, "") != nil || pets.Get(s, "u") != nil || pets.Get(s, "u1") == nil {
			t.Error("Get does not match whole keys")
		}
	}
	put(t, c, pets, &pet{Name: "u", Owners: []string{"an"}})
	wantNames(t, pets.By(s, "owner", "an"))
	wantNames(t, pets.By(c.Snapshot(), "owner", "an"), "u")
}

func TestChangesAreNet(t *testing.T) {
	c := open(t, nil)
	old, latest := &pet{Name: "a"}, &pet{Name: "a", Chip: "2"}
	put(t, c, pets, old)
	_ = c.Update(func(tx *catalog.Txn) error {
		pets.Put(tx, &pet{Name: "a", Chip: "1"})
		pets.Put(tx, &pet{Name: "gone"})
		pets.Put(tx, latest)
		pets.Delete(tx, "gone")
		if got := pets.Changes(tx); !slices.Equal(got, []catalog.Change[pet]{{Key: "a", Before: old, After: latest}}) {
			t.Errorf("got %v", got)
		}
		return nil
	})
}

func TestWatchSignalsItsCollectionsAlone(t *testing.T) {
	c := open(t, nil)
	signal := c.Watch(t.Context(), pets)
	if put(t, c, strays, &pet{Name: "a"}); len(signal) != 0 {
		t.Error("signalled for another collection")
	}
	put(t, c, pets, &pet{Name: "a"})
	if put(t, c, pets, &pet{Name: "b"}); len(signal) != 1 {
		t.Error("not signalled")
	}
}

func TestExportRedacts(t *testing.T) {
	c := open(t, nil)
	put(t, c, pets, &pet{Name: "a", Chip: "secret"})
	got := map[string]string{}
	err := pets.Export(c.Snapshot(), func(key string, value []byte) error {
		got[key] = string(value)
		return nil
	})
	if err != nil || !maps.Equal(got, map[string]string{"a": `{"name":"a"}`}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAnUnknownFieldIsRefusedRatherThanLost(t *testing.T) {
	store := &memoryStore{records: map[string][]byte{"a": []byte(`{"name":"a","colour":"red"}`)}}
	_, err := catalog.Open(catalog.Config{Store: store, Collections: []catalog.Declared{pets}})
	if err == nil || !strings.Contains(err.Error(), "colour") {
		t.Errorf("got %v", err)
	}
}

func TestATransactionReadsItsOwnWritesOverWhatItStartedFrom(t *testing.T) {
	c := open(t, nil)
	kept, replaced, added := &pet{Name: "kept"}, &pet{Name: "replaced", Chip: "2"}, &pet{Name: "added"}
	put(t, c, pets, kept, &pet{Name: "replaced"}, &pet{Name: "deleted"})
	_ = c.Update(func(tx *catalog.Txn) error {
		pets.Put(tx, replaced)
		pets.Put(tx, added)
		pets.Delete(tx, "deleted")
		for key, want := range map[string]*pet{"kept": kept, "replaced": replaced, "added": added, "deleted": nil, "never": nil} {
			if got := pets.Get(tx, key); got != want {
				t.Errorf("%s: got %v, want %v", key, got, want)
			}
		}
		if strays.Get(tx, "added") != nil {
			t.Error("a write shows in another collection")
		}
		return nil
	})
}
