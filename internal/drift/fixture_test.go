package drift

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/clusters"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/connections"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/params"
	"github.com/plumbline-db/plumbline/internal/secrets"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

// A disk is a catalog.Store that counts its commits, and can be full.
type disk struct {
	mu              sync.Mutex
	records         map[[2]string][]byte
	commits, writes int
	full            bool
}

func (d *disk) Load(collection string, each func(string, []byte) error) error {
	for key, value := range d.records {
		if key[0] == collection {
			if err := each(key[1], value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *disk) Commit(writes []catalog.Write) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.full {
		return errors.New("the disk is full")
	}
	d.commits, d.writes = d.commits+1, d.writes+len(writes)
	for _, write := range writes {
		if key := [2]string{write.Collection, write.Key}; write.Value == nil {
			delete(d.records, key)
		} else {
			d.records[key] = write.Value
		}
	}
	return nil
}

func (d *disk) copy() *disk {
	d.mu.Lock()
	defer d.mu.Unlock()
	return &disk{records: maps.Clone(d.records), commits: d.commits, writes: d.writes}
}

func (d *disk) fill(full bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.full = full
}

// A server is this feature with those that it needs, on a fake clock.
type server struct {
	*testing.T
	fakes
	upstream *fake // that of the connection c
	disk     *disk
	vault    *secrets.Vault
	catalog  *catalog.Catalog
	grammar  *command.Grammar
	events   []module.Event
	stop     func()
}

func withServer(t *testing.T, test func(*server)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		key, err := secrets.CreateKey(t.TempDir())
		s := &server{T: t, vault: &secrets.Vault{Key: key}, disk: &disk{records: map[[2]string][]byte{
			{"clusters", "s1"}:         []byte(`{"id":"s1","name":"default","size":"small","replication_factor":1}`),
			{"cluster_replicas", "s2"}: []byte(`{"id":"s2","name":"r1","cluster_id":"s1","size":"small","managed":true}`),
		}}}
		s.must(err)
		s.start()
		defer func() { s.stop() }()
		s.upstream = s.at("c")
		s.exec(`CREATE CONNECTION c TO FAKE (HOST 'c')`)
		test(s)
	})
}

func (s *server) start() {
	dialing, err := connections.NewService(s.vault, []sources.Connector{{Kind: "FAKE", Options: []sources.Option{{Name: "HOST"}}}})
	s.must(err)
	parameters, err := params.NewService(params.Config{})
	s.must(err)
	feature, err := Module(dialing, Clusters{}, []sources.Adapter{s.adapter()})
	s.must(err)
	modules := []module.Module{s.vault.Module(), dialing.Module(), clusters.Module(parameters), parameters.Module(), feature}
	collections := []catalog.Declared{objects.Counters}
	var registry objects.Registry
	var syntax []command.Syntax
	for _, m := range modules {
		collections, registry, syntax = append(collections, m.Collections...), append(registry, m.Classes...), append(syntax, m.Syntax...)
	}
	s.grammar = command.NewGrammar(append(syntax, registry.Syntax()...))
	s.catalog, err = catalog.Open(catalog.Config{
		Store: s.disk, Collections: collections,
		BeforeCommit: func(tx *catalog.Txn) error {
			return errors.Join(parameters.Module().BeforeCommit(tx), feature.BeforeCommit(tx), registry.Verify(tx))
		},
		AfterCommit: func(tx *catalog.Txn) { s.events = append(s.events, feature.Events(tx)...) },
	})
	s.must(err)
	ctx, cancel := context.WithCancel(s.Context())
	var running sync.WaitGroup
	running.Go(func() { feature.Run(ctx, s.catalog) })
	s.stop = func() {
		cancel()
		running.Wait()
	}
	synctest.Wait()
}

// crash starts again from what is on disk at this moment.
func (s *server) crash() {
	survived := s.disk.copy()
	s.stop()
	s.disk = survived
	s.start()
}

func (s *server) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *server) try(sql string) error {
	statement, err := s.grammar.Parse(sql)
	if err != nil {
		return err
	}
	return statement.Run(&command.Context{Context: s.Context(), Catalog: s.catalog, Role: "admin", Notice: func(*sqlerr.Error) {}})
}

func (s *server) exec(statements ...string) {
	s.Helper()
	for _, sql := range statements {
		if err := s.try(sql); err != nil {
			s.Fatalf("%s: %v", sql, err)
		}
	}
	synctest.Wait()
}

// watch creates the source s.
func (s *server) watch(settings string) {
	s.Helper()
	s.exec(`CREATE SOURCE s FROM FAKE CONNECTION c FOR ALL TABLES WITH (` + settings + `)`)
}

func (s *server) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (s *server) checksIn(d time.Duration) int {
	before := s.upstream.get().checks
	s.pass(d)
	return s.upstream.get().checks - before
}

func (s *server) view() *ledger.View {
	snapshot := s.catalog.Snapshot()
	return ledger.Views.Get(snapshot, ledger.Sources.Find(snapshot, "s").ID)
}

// expect compares the source s with its status and then its changes, such as "running, column_added b".
func (s *server) expect(want string) {
	s.Helper()
	view := s.view()
	parts := []string{view.Status.Status()}
	for _, change := range changesOf(view) {
		parts = append(parts, strings.TrimSpace(fmt.Sprint(change.Kind, " ", change.Column)))
	}
	if got := strings.Join(parts, ", "); got != want {
		s.Fatalf("got %q (%s), want %q", got, view.Status.Problem().Message, want)
	}
}

func (s *server) expectBetween(what string, got, least, most int) {
	s.Helper()
	if got < least || got > most {
		s.Errorf("%s: got %d, want %d to %d", what, got, least, most)
	}
}
