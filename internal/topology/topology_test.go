package topology_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/topology"
	"github.com/plumbline-db/plumbline/internal/topology/ledger"
)

type observeFunc func(context.Context, conformance.Target) (*conformance.Observation, error)

func (f observeFunc) Observe(ctx context.Context, target conformance.Target) (*conformance.Observation, error) {
	return f(ctx, target)
}

// system has one table in one range, with voters on the stores given.
func system(voters ...int64) *conformance.Observation {
	o := &conformance.Observation{SelfHealing: true, Objects: []conformance.Object{{Name: conformance.Name{Table: "t"}}}, Ranges: []conformance.Range{{ID: 1}}}
	for id := range int64(3) {
		o.Stores = append(o.Stores, conformance.Store{ID: id, Node: id, Live: true, Locality: conformance.Locality{{Key: "rack", Value: "a"}}})
	}
	for _, store := range voters {
		o.Ranges[0].Replicas = append(o.Ranges[0].Replicas, conformance.Replica{Store: store})
	}
	return o
}

// A bench is the feature without SQL, on the clock of a synctest bubble.
type bench struct {
	*testing.T
	catalog *catalog.Catalog
	grammar *command.Grammar
	events  chan string
}

func start(t *testing.T, provider observeFunc) *bench {
	m, err := topology.Module(topology.Config{Kinds: []conformance.Kind{{Name: "TEST", Provider: provider}}, Files: fstest.MapFS{}})
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{T: t, grammar: command.NewGrammar(slices.Concat(m.Syntax, objects.Registry(m.Classes).Syntax())), events: make(chan string, 100)}
	b.catalog, err = catalog.Open(catalog.Config{
		Collections: slices.Concat(m.Collections, []catalog.Declared{objects.Counters}),
		AfterCommit: func(tx *catalog.Txn) {
			for _, e := range m.Events(tx) {
				b.events <- e.Kind + " " + e.Fields["topology"] + " " + e.Fields["status"] + e.Fields["bounded"]
			}
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	go m.Run(t.Context(), b.catalog)
	return b
}

func (b *bench) run(sql string) error {
	statement, err := b.grammar.Parse(sql)
	if err != nil {
		return err
	}
	return statement.Run(&command.Context{Context: b.Context(), Catalog: b.catalog, Notice: func(*sqlerr.Error) {}})
}

func (b *bench) must(sql string) {
	b.Helper()
	if err := b.run(sql); err != nil {
		b.Fatalf("%s: %v", sql, err)
	}
}

func TestConcurrentRefreshesShareOneLaterObservation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		b := start(t, func(context.Context, conformance.Target) (*conformance.Observation, error) {
			calls.Add(1)
			time.Sleep(time.Second)
			return system(0, 1, 2), nil
		})
		b.must("CREATE TOPOLOGY p FROM TEST 'x'")
		done := make(chan int64)
		refresh := func() {
			if err := b.run("REFRESH TOPOLOGY p"); err != nil {
				t.Error(err)
			}
			done <- ledger.Editions.Get(b.catalog.Snapshot(), "u1").ReportID
		}
		go refresh()
		synctest.Wait()
		for range 5 {
			go refresh()
		}
		var seen []int64
		for range 6 {
			seen = append(seen, <-done)
		}
		if want := []int64{2, 3, 3, 3, 3, 3}; !slices.Equal(seen, want) || calls.Load() != 3 {
			t.Errorf("after %d observations the callers saw reports %v, want %v", calls.Load(), seen, want)
		}
	})
}

func TestAnObservationOfAReplacedDefinitionIsDiscarded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := start(t, func(_ context.Context, target conformance.Target) (*conformance.Observation, error) {
			if target.Path == "old" {
				time.Sleep(time.Second)
				return system(0), nil
			}
			return system(0, 1, 2), nil
		})
		b.must("CREATE TOPOLOGY p FROM TEST 'old' WITH (VALIDATE = false)")
		synctest.Wait()
		b.must("CREATE OR REPLACE TOPOLOGY p FROM TEST 'new'")
		time.Sleep(2 * time.Second)
		if entries := ledger.History.All(b.catalog.Snapshot()); len(entries) > 0 {
			t.Errorf("the old system's report was published: %+v", entries[0])
		}
	})
}

func TestAHangingProviderTimesOutAndDropEndsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hanging atomic.Int32
		b := start(t, func(ctx context.Context, _ conformance.Target) (*conformance.Observation, error) {
			hanging.Add(1)
			defer hanging.Add(-1)
			<-ctx.Done()
			return nil, ctx.Err()
		})
		if err := b.run("CREATE TOPOLOGY p FROM TEST 'x' WITH (TIMEOUT = '3s')"); err == nil || !strings.Contains(err.Error(), "no answer within 3s") {
			t.Errorf("got %v", err)
		}
		b.must("CREATE TOPOLOGY p FROM TEST 'x' WITH (VALIDATE = false)")
		synctest.Wait()
		before := hanging.Load()
		b.must("DROP TOPOLOGY p")
		if synctest.Wait(); before != 1 || hanging.Load() != 0 {
			t.Errorf("%d observations hung before the drop, and %d after it", before, hanging.Load())
		}
	})
}

func TestEventsKnownStoresAndRetention(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		b := start(t, func(_ context.Context, target conformance.Target) (*conformance.Observation, error) {
			call := calls.Add(1)
			if call > 1 && (len(target.Known) != 3 || target.Known[0].Locality.String() != "rack=a") {
				t.Errorf("call %d knows the stores %+v", call, target.Known)
			}
			switch call {
			case 1:
				return system(0, 1), nil
			case 2:
				return nil, errors.New("down")
			case 3:
				panic("a faulty provider")
			}
			return system(0, 1, 2), nil
		})
		b.must("CREATE TOPOLOGY p FROM TEST 'x' WITH (REFRESH INTERVAL = '1s')")
		for _, want := range []string{"outlook p wait", "topology_status p stalled", "topology_status p running", "outlook p ok"} {
			if got := <-b.events; got != want {
				t.Errorf("got the event %q, want %q", got, want)
			}
		}
		time.Sleep((ledger.KeptReports + 10) * time.Second)
		s := b.catalog.Snapshot()
		if reports, entries := len(ledger.Summaries.All(s)), len(ledger.History.All(s)); reports != ledger.KeptReports || entries != 3 {
			t.Fatalf("%d reports and %d entries are kept", reports, entries)
		}
		if within, beyond := b.historyAfter(ledger.KeptDays-1), b.historyAfter(ledger.KeptDays+1); within != 3 || beyond != 0 {
			t.Errorf("the history has %d entries a day before they expire, and %d a day after", within, beyond)
		}
	})
}

// historyAfter publishes a report as if it were days later, and counts the entries that are left.
func (b *bench) historyAfter(days int) (entries int) {
	err := b.catalog.Update(func(tx *catalog.Txn) error {
		declarations, err := ledger.LoadDeclarations(tx, "u1")
		if err == nil {
			draft := ledger.NewDraft(ledger.Editions.Get(tx, "u1").System, declarations, nil, time.Now().AddDate(0, 0, days))
			draft.Publish(tx, ledger.Topologies.Get(tx, "u1"))
			entries = len(ledger.History.All(tx))
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return entries
}
