package drift

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/plumbline-db/plumbline/sources"
)

// A fake is an upstream that a test controls completely, for what a real one cannot show: exact timing and faults.
type fake struct {
	mu sync.Mutex
	fakeState
}

type fakeState struct {
	tables map[string][]string // their columns
	// With an instance, tables have IDs that start with idPrefix, and are published.
	instance, release, idPrefix string
	// during runs in each check, after the schema has been read.
	during    func(context.Context, sources.Request) error
	followErr error
	report    func(sources.Event) // the follower's, while it listens

	checks, running, mostRunning, open, follows int
}

var errDown = errors.New("the upstream is down")

func down(context.Context, sources.Request) error { return errDown }

func taking(d time.Duration) func(context.Context, sources.Request) error {
	return func(ctx context.Context, _ sources.Request) error { return sources.Request{}.Wait(ctx, d) }
}

func (f *fake) set(change func(*fakeState)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(&f.fakeState)
}

func (f *fake) get() fakeState {
	f.mu.Lock()
	defer f.mu.Unlock()
	state := f.fakeState
	state.tables = maps.Clone(state.tables)
	return state
}

func (f *fake) define(table string, columns ...string) {
	f.set(func(s *fakeState) { s.tables[table] = columns })
}

func (f *fake) behave(during func(context.Context, sources.Request) error) {
	f.set(func(s *fakeState) { s.during = during })
}

func (f *fake) Check(ctx context.Context, request sources.Request) (sources.Schema, error) {
	f.set(func(s *fakeState) {
		s.checks, s.running = s.checks+1, s.running+1
		s.mostRunning = max(s.mostRunning, s.running)
	})
	defer f.set(func(s *fakeState) { s.running-- })
	state := f.get()
	schema := sources.Schema{Instance: state.instance, Release: state.release}
	for _, name := range slices.Sorted(maps.Keys(state.tables)) {
		table := sources.Table{TableName: sources.TableName{Namespace: "s", Name: name}}
		if state.instance != "" {
			table.ID, table.Publication.Entries = state.idPrefix+name, []string{state.instance}
		}
		for _, column := range state.tables[name] {
			table.Columns = append(table.Columns, sources.Column{Name: column, Type: "text"})
		}
		schema.Tables = append(schema.Tables, table)
	}
	if state.during != nil {
		return schema, state.during(ctx, request)
	}
	return schema, nil
}

func (f *fake) Follow(ctx context.Context, report func(sources.Event)) error {
	f.set(func(s *fakeState) { s.follows++ })
	if err := f.get().followErr; err != nil {
		return err
	}
	f.set(func(s *fakeState) { s.report = report })
	report(sources.Event{})
	<-ctx.Done()
	return ctx.Err()
}

func (f *fake) Close() error {
	f.set(func(s *fakeState) { s.open-- })
	return nil
}

// fakes holds an upstream for each HOST.
type fakes struct{ byHost sync.Map }

func (f *fakes) at(host string) *fake {
	upstream, _ := f.byHost.LoadOrStore(host, &fake{fakeState: fakeState{tables: map[string][]string{"t": {"a"}}}})
	return upstream.(*fake)
}

func (f *fakes) adapter() sources.Adapter {
	return sources.Adapter{Kind: "FAKE", Connector: "FAKE", Tables: true, Open: func(source sources.Source) (sources.Checker, error) {
		upstream := f.at(source.Connection.Options.Get("HOST"))
		upstream.set(func(s *fakeState) { s.open++ })
		return upstream, nil
	}}
}
