package params

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/clusters"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/params/rules"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// tester is what tests, benchmarks and property tests share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

// memoryStore implements catalog.Store, and keeps each commit.
type memoryStore struct {
	records map[string]map[string][]byte
	commits [][]catalog.Write
}

func (m *memoryStore) Load(collection string, each func(string, []byte) error) error {
	for key, value := range m.records[collection] {
		if err := each(key, value); err != nil {
			return err
		}
	}
	return nil
}

func (m *memoryStore) Commit(writes []catalog.Write) error {
	m.commits = append(m.commits, writes)
	for _, w := range writes {
		if m.records[w.Collection] == nil {
			m.records[w.Collection] = map[string][]byte{}
		}
		if m.records[w.Collection][w.Key] = w.Value; w.Value == nil {
			delete(m.records[w.Collection], w.Key)
		}
	}
	return nil
}

// A fleet is clusters and parameters without a server. It syncs only when told to.
type fleet struct {
	t       tester
	config  Config
	store   *memoryStore
	service *Service
	catalog *catalog.Catalog
	grammar *command.Grammar
	notices []string
}

func newFleet(t tester, config Config) *fleet {
	f := &fleet{t: t, config: config, store: &memoryStore{records: map[string]map[string][]byte{}}}
	f.restart()
	return f
}

func (f *fleet) must(err error) {
	if f.t.Helper(); err != nil {
		f.t.Fatalf("%v", err)
	}
}

func (f *fleet) restart() {
	var err error
	f.service, err = NewService(f.config)
	f.must(err)
	own, ofClusters := f.service.Module(), clusters.Module(f.service)
	f.grammar = command.NewGrammar(slices.Concat(own.Syntax, ofClusters.Syntax, objects.Registry(ofClusters.Classes).Syntax()))
	f.catalog, err = catalog.Open(catalog.Config{
		Store: f.store, BeforeCommit: own.BeforeCommit,
		Collections: slices.Concat(own.Collections, ofClusters.Collections, []catalog.Declared{objects.Counters}),
	})
	f.must(err)
}

func (f *fleet) try(text string) error {
	statement, err := f.grammar.Parse(text)
	if err != nil {
		return err
	}
	return statement.Run(&command.Context{
		Context: context.Background(), Catalog: f.catalog, Notice: func(n *sqlerr.Error) { f.notices = append(f.notices, n.Message) },
	})
}

func (f *fleet) exec(script string) {
	f.t.Helper()
	statements, err := lex.Split(script)
	f.must(err)
	for _, statement := range statements {
		f.must(f.try(statement.Text))
	}
}

func (f *fleet) sync() error { return f.service.sync(context.Background(), f.catalog) }

// overrides lists the working copy as "cluster.replica name=value".
func (f *fleet) overrides() (lines []string) {
	s := f.catalog.Snapshot()
	for _, scope := range scopes {
		for _, o := range scope.working.All(s) {
			context, _ := contextOf(s, o.objectID)
			object := strings.TrimSuffix(context.Attributes[rules.ClusterName]+"."+context.Attributes[rules.ReplicaName], ".")
			for name, r := range o.byName {
				lines = append(lines, fmt.Sprintf("%s %s=%s", object, name, r.Value))
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func (f *fleet) wantOverrides(want ...string) {
	if f.t.Helper(); !slices.Equal(f.overrides(), want) {
		f.t.Fatalf("overrides are %q, want %q", f.overrides(), want)
	}
}

// wantFailure syncs, and expects an error that changes nothing and shows in the status.
func (f *fleet) wantFailure(want string) {
	f.t.Helper()
	commits, err := len(f.store.commits), f.sync()
	if shown := statusOf(f.catalog.Snapshot()).err; err == nil || !strings.Contains(shown, want) || len(f.store.commits) != commits {
		f.t.Fatalf("got %v, shown as %q, with %d commits; want %q and none", err, shown, len(f.store.commits)-commits, want)
	}
}

func workingCopy(r catalog.Reader, s *scope) desired {
	state := desired{}
	for _, o := range s.working.All(r) {
		state[o.objectID] = o.byName
	}
	return state
}

func storedRows(r catalog.Reader, s *scope) desired {
	state := desired{}
	for _, o := range s.stored.All(r) {
		if state[o.ObjectID] == nil {
			state[o.ObjectID] = map[string]ruled{}
		}
		state[o.ObjectID][o.Name] = o.ruled
	}
	return state
}

func (d desired) equal(other desired) bool { return maps.EqualFunc(d, other, maps.Equal) }
