package drift

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/sources"
)

func TestHistoriesAreBounded(t *testing.T) {
	withServer(t, func(s *server) {
		s.watch("CHECK INTERVAL '300 days'")
		s.upstream.define("t", "a", "b")
		s.exec(`ALTER SOURCE s CHECK SCHEMA`, `ALTER SOURCE s ACCEPT SCHEMA`)
		for range ledger.StatusLimit/2 + 5 {
			s.upstream.behave(down)
			_ = s.try(`ALTER SOURCE s CHECK SCHEMA`) // it fails, and the status says so
			s.upstream.behave(nil)
			s.exec(`ALTER SOURCE s CHECK SCHEMA`)
		}
		expect := func(statuses, changes int) {
			t.Helper()
			s.expectBetween("statuses", len(ledger.StatusHistory.All(s.catalog.Snapshot())), statuses, statuses)
			s.expectBetween("changes", len(ledger.ChangeHistory.All(s.catalog.Snapshot())), changes, changes)
		}
		s.stop()
		time.Sleep(ledger.Retention - time.Hour)
		s.start()
		expect(ledger.StatusLimit, 1)
		s.pass(3 * time.Hour)
		expect(1, 0)
	})
}

func TestEvents(t *testing.T) {
	withServer(t, func(s *server) {
		s.watch("")
		s.upstream.define("t")
		s.pass(time.Minute)
		s.upstream.behave(down)
		s.pass(time.Minute)
		s.exec(`ALTER SOURCE s ACCEPT SCHEMA`)
		want := "[{schema_outdated map[changes:1 id:u2 new:true old:false severity:breaking source:s]} " +
			"{source_status map[error:the upstream is down id:u2 new:stalled old:running source:s]} " +
			"{schema_outdated map[changes:0 id:u2 new:false old:true severity: source:s]}]"
		if got := fmt.Sprint(s.events); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestABaselineTravelsAsJSON(t *testing.T) {
	var file []byte
	withServer(t, func(s *server) {
		s.watch("")
		var err error
		file, err = json.Marshal(Baselines(s.catalog.Snapshot()))
		s.must(err)
	})
	withServer(t, func(s *server) {
		var baselines map[string]sources.Schema
		s.must(json.Unmarshal(file, &baselines))
		s.upstream.define("t", "a", "b")
		s.watch("")
		s.must(s.catalog.Update(func(tx *catalog.Txn) error { return ImportBaseline(tx, "s", baselines["s"], "admin") }))
		s.exec(`ALTER SOURCE s CHECK SCHEMA`)
		s.expect("running, column_added b")
	})
}

func TestAWiderScopeIsAdoptedOnceTheUpstreamAnswers(t *testing.T) {
	withServer(t, func(s *server) {
		s.upstream.define("t", "a", "hidden")
		s.upstream.define("u", "a")
		s.exec(`CREATE SOURCE s FROM FAKE CONNECTION c FOR ALL TABLES EXCLUDE TABLES ('*.u') EXCLUDE COLUMNS (t.hidden)`)
		s.upstream.behave(down)
		s.exec(`CREATE OR REPLACE SOURCE s FROM FAKE CONNECTION c FOR ALL TABLES WITH (VALIDATE false)`)
		s.upstream.define("v", "a")
		s.upstream.behave(nil)
		s.crash()
		s.expect("running, table_added")
		if tables := s.view().Baseline().Tables; len(tables) != 2 || len(tables[0].Columns) != 2 {
			t.Errorf("got the baseline %+v", tables)
		}
	})
}

// With a fake clock, crashes and a full disk can strike in the middle of checks, hundreds of times a second.
func TestTheFlagSettlesOnTheTruth(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			withServer(t, func(s *server) { runRandomly(s, rand.New(rand.NewPCG(seed, 0))) })
		})
	}
}

func runRandomly(s *server, random *rand.Rand) {
	s.watch("FOLLOW, CHECK INTERVAL '2s'")
	baseline := s.upstream.get().tables
	for range 40 {
		table := []string{"t", "u"}[random.IntN(2)]
		switch random.IntN(10) {
		case 0, 1:
			s.upstream.define(table, []string{"a", "b"}[:random.IntN(3)]...)
		case 2:
			s.upstream.set(func(f *fakeState) { delete(f.tables, table) })
		case 3:
			s.upstream.get().report(sources.Event{Hint: true})
		case 4:
			s.upstream.behave(down)
		case 5:
			s.disk.fill(true)
		case 6:
			s.crash()
		case 7:
			if s.try(`ALTER SOURCE s CHECK SCHEMA`) == nil && s.try(`ALTER SOURCE s ACCEPT SCHEMA`) == nil {
				baseline = s.upstream.get().tables
			}
		default:
			s.upstream.behave(taking(time.Duration(random.IntN(500)) * time.Millisecond))
			s.disk.fill(false)
			if random.IntN(2) == 0 {
				s.expectTruth(baseline)
			}
		}
		s.pass(time.Duration(random.IntN(1000)) * time.Millisecond)
	}
	s.upstream.behave(nil)
	s.disk.fill(false)
	s.expectTruth(baseline)
}

func (s *server) expectTruth(baseline map[string][]string) {
	s.Helper()
	s.pass(30 * time.Second)
	upstream, view := s.upstream.get().tables, s.view()
	differs := !maps.EqualFunc(baseline, upstream, slices.Equal)
	if outdated := len(changesOf(view)) > 0; outdated != differs || view.Status.Status() != "running" {
		s.Fatalf("%s and outdated is %t, with the baseline %v and the upstream %v", view.Status.Status(), outdated, baseline, upstream)
	}
}

func TestAnUnvalidatedEditThatNamesNoTableStalls(t *testing.T) {
	withServer(t, func(s *server) {
		s.exec(`CREATE SOURCE s FROM FAKE CONNECTION c FOR TABLES (s.t)`, `ALTER SOURCE s ADD SUBSOURCE s.typo WITH (VALIDATE false)`)
		s.expect("stalled")
		s.exec(`ALTER SOURCE s DROP SUBSOURCE s.typo`)
		s.expect("running")
	})
}

func TestAnUpgradeInPlaceIsNoChangeAndARestoreIs(t *testing.T) {
	for _, c := range []struct{ release, idPrefix, want string }{
		{"18", "1", "running, column_added b"},
		{"18", "2", "running, upstream_replaced, column_added b"},
		{"15", "1", "running, upstream_replaced, column_added b"},
	} {
		withServer(t, func(s *server) {
			s.upstream.set(func(u *fakeState) { u.instance, u.release, u.idPrefix = "old", "15", "1" })
			s.watch("")
			s.upstream.define("t", "a", "b")
			s.exec(`ALTER SOURCE s CHECK SCHEMA`)
			s.upstream.set(func(u *fakeState) { u.instance, u.release, u.idPrefix = "new", c.release, c.idPrefix })
			s.exec(`ALTER SOURCE s CHECK SCHEMA`, `ALTER SOURCE s CHECK SCHEMA`)
			s.expect(c.want)
		})
	}
}
