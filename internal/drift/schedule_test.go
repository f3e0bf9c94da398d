package drift

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

func TestIntervalsApplyAtOnceAndTheSourcesOwnWins(t *testing.T) {
	withServer(t, func(s *server) {
		s.watch("")
		s.expectBetween("by default", s.checksIn(100*time.Second), 10, 11)
		s.exec(`ALTER SYSTEM SET source_check_interval = '1h'`)
		s.expectBetween("at an hour", s.checksIn(time.Minute), 0, 0)
		s.exec(`CREATE CLUSTER fast FEATURES (source_check_interval = '1s')`, `ALTER SOURCE s SET CLUSTER fast`)
		s.expectBetween("on the fast cluster", s.checksIn(100*time.Second), 101, 111)
		s.exec(`ALTER SOURCE s SET (CHECK INTERVAL '20s')`)
		s.expectBetween("at its own", s.checksIn(100*time.Second), 5, 5)
	})
}

func TestAQuietOrSteadilyFailingCheckWritesNothing(t *testing.T) {
	withServer(t, func(s *server) {
		s.watch("FOLLOW")
		for _, change := range []func(){func() {}, func() { s.upstream.define("t", "a", "b") }, func() { s.upstream.behave(down) }} {
			change()
			s.pass(time.Minute)
			before := s.disk.copy().commits
			s.upstream.get().report(sources.Event{Hint: true, Messages: 1})
			s.expectBetween("checks", s.checksIn(2*time.Hour), 200, 1000)
			s.expectBetween("commits", s.disk.copy().commits-before, 0, 0)
		}
	})
}

func TestOneChangeAmongManyTablesIsASmallWrite(t *testing.T) {
	withServer(t, func(s *server) {
		for i := range 500 {
			s.upstream.define(fmt.Sprint("t", i), "a")
		}
		s.watch("")
		before := s.disk.copy().writes
		s.upstream.define("t7", "a", "b")
		s.pass(10 * time.Second)
		s.expect("running, column_added b")
		s.expectBetween("records written", s.disk.copy().writes-before, 1, 3)
	})
}

func TestFailuresBackOffAndRecover(t *testing.T) {
	withServer(t, func(s *server) {
		s.watch("CHECK INTERVAL '1s'")
		s.upstream.behave(down)
		s.expectBetween("checks in an outage", s.checksIn(80*time.Second), 10, 15)
		s.expect("stalled")
		s.upstream.behave(nil)
		s.pass(8 * time.Second)
		s.expect("running")
	})
}

func TestATimeoutSparesWaitsForARateLimit(t *testing.T) {
	withServer(t, func(s *server) {
		s.watch("CHECK INTERVAL '1h'")
		s.exec(`ALTER SYSTEM SET source_check_timeout = '2s'`)
		s.upstream.behave(func(ctx context.Context, r sources.Request) error { return r.Wait(ctx, time.Minute) })
		s.exec(`ALTER SOURCE s CHECK SCHEMA`)
		s.upstream.behave(taking(time.Minute))
		if err := s.try(`ALTER SOURCE s CHECK SCHEMA`); err == nil || !strings.Contains(err.Error(), "timed out after 2s") {
			t.Errorf("got %v", err)
		}
		s.expect("stalled")
	})
}

func TestConcurrencyIsLimited(t *testing.T) {
	withServer(t, func(s *server) {
		for i := range 12 {
			s.exec(fmt.Sprintf(`CREATE SOURCE s%d FROM FAKE CONNECTION c FOR ALL TABLES WITH (CHECK INTERVAL '1s')`, i))
		}
		for _, limit := range []int{2, 5} {
			s.exec(fmt.Sprintf(`ALTER SYSTEM SET source_check_concurrency = %d`, limit))
			s.upstream.behave(taking(3 * time.Second))
			s.pass(time.Minute)
			s.expectBetween("checks at once", s.upstream.get().mostRunning, limit, limit)
		}
	})
}

func TestHungUpstreamsDoNotStarveAnother(t *testing.T) {
	withServer(t, func(s *server) {
		s.exec(`ALTER SYSTEM SET source_check_concurrency = 2`)
		for i := range 12 {
			s.exec(fmt.Sprintf(`CREATE CONNECTION IF NOT EXISTS hung%d TO FAKE (HOST 'hung')`, i%3),
				fmt.Sprintf(`CREATE SOURCE s%d FROM FAKE CONNECTION hung%d FOR ALL TABLES WITH (CHECK INTERVAL '1s')`, i, i%3))
		}
		s.watch("CHECK INTERVAL '1s'")
		s.at("hung").behave(taking(time.Hour))
		s.expectBetween("checks of the healthy source", s.checksIn(100*time.Second), 90, 111)
	})
}

func TestConcurrentDemandsShareOneCheckThatBeganAfterThem(t *testing.T) {
	withServer(t, func(s *server) {
		s.watch("")
		s.upstream.behave(taking(5 * time.Second))
		s.pass(11 * time.Second) // a check is under way, and has read the old schema
		s.upstream.define("t", "a", "b")
		before := s.upstream.get().checks
		var demands sync.WaitGroup
		for range 20 {
			demands.Go(func() {
				if err := s.try(`ALTER SOURCE s CHECK SCHEMA`); err != nil || len(changesOf(s.view())) != 1 {
					t.Errorf("got %v, and changes %v", err, changesOf(s.view()))
				}
			})
		}
		demands.Wait()
		s.expectBetween("checks", s.upstream.get().checks-before, 1, 1)
	})
}

func TestASourceWithNoReplicaIsPaused(t *testing.T) {
	withServer(t, func(s *server) {
		s.watch("FOLLOW")
		s.exec(`CREATE CLUSTER idle (REPLICATION FACTOR 0)`, `ALTER SOURCE s SET CLUSTER idle`)
		s.upstream.define("t")
		s.crash()
		s.expectBetween("checks", s.checksIn(time.Hour), 0, 0)
		s.expectBetween("open checkers", s.upstream.get().open, 0, 0)
		s.expect("paused")
		if err := s.try(`ALTER SOURCE s CHECK SCHEMA`); !sqlerr.Is(err, sqlerr.ObjectNotInPrerequisiteState) {
			t.Errorf("got %v", err)
		}
		s.exec(`CREATE CLUSTER REPLICA idle.r`)
		s.expect("running, column_dropped a")
	})
}

func TestAnAnswerForAnOldDefinitionIsDiscarded(t *testing.T) {
	withServer(t, func(s *server) {
		s.watch("")
		s.upstream.define("t")
		s.upstream.behave(func(context.Context, sources.Request) error { // it does not even heed cancellation
			time.Sleep(5 * time.Second)
			return nil
		})
		s.pass(11 * time.Second)
		s.exec(`ALTER CONNECTION c SET (HOST 'replica')`)
		s.pass(5 * time.Second)
		s.expect("running")
		s.expectBetween("open checkers of the old host", s.upstream.get().open, 0, 0)
		s.exec(`DROP CONNECTION c CASCADE`)
		s.expectBetween("open checkers of the new host", s.at("replica").get().open, 0, 0)
		for key := range s.disk.copy().records {
			if strings.HasPrefix(key[0], "source") {
				t.Errorf("%q was left behind", key)
			}
		}
	})
}

func TestAPanicStallsOneSource(t *testing.T) {
	withServer(t, func(s *server) {
		s.watch("")
		s.upstream.behave(func(context.Context, sources.Request) error { panic("a fault of the test's own") })
		s.pass(10 * time.Second)
		s.expect("stalled")
	})
}

func TestHintsFoldAndAreLookedAtAgain(t *testing.T) {
	withServer(t, func(s *server) {
		s.watch("FOLLOW, CHECK INTERVAL '1h'")
		s.pass(time.Minute)
		before := s.upstream.get().checks
		for range 1000 {
			s.upstream.get().report(sources.Event{Hint: true})
		}
		s.pass(20 * time.Millisecond)
		s.expectBetween("checks for the burst", s.upstream.get().checks-before, 1, 2)
		s.expect("running") // a hint alone sets nothing
		s.upstream.define("t", "a", "b")
		s.pass(40 * time.Millisecond)
		s.expect("running, column_added b")
		s.expectBetween("later checks", s.checksIn(time.Minute), 1, 1)
	})
}

func TestABrokenFollowerShowsAndPollingGoesOn(t *testing.T) {
	withServer(t, func(s *server) {
		s.upstream.set(func(f *fakeState) { f.followErr = errDown })
		s.watch("FOLLOW")
		s.upstream.define("t", "a", "b")
		s.pass(time.Minute)
		s.expect("running, column_added b")
		s.expectBetween("attempts", s.upstream.get().follows, 5, 10)
		if problem := s.view().Status.Problem().Message; !strings.Contains(problem, errDown.Error()) {
			t.Errorf("got the error %q", problem)
		}
		s.upstream.set(func(f *fakeState) { f.followErr = nil })
		s.pass(30 * time.Second)
		if problem := s.view().Status.Problem().Message; problem != "" {
			t.Errorf("got the error %q after the follower recovered", problem)
		}
	})
}

func TestCountersAddUp(t *testing.T) {
	withServer(t, func(s *server) {
		s.watch("FOLLOW")
		table := sources.TableName{Namespace: "s", Name: "t"}
		for i := range int64(3) {
			s.upstream.get().report(sources.Event{Table: table, Messages: 1, Bytes: 10, Updates: 2, Known: 9, Committed: i, HasOffsets: true})
			s.pass(70 * time.Millisecond)
		}
		s.pass(time.Second)
		progress := ledger.Progresses.Get(s.catalog.Snapshot(), s.view().ID)
		total := ledger.Counters{Messages: 3, Bytes: 30, Updates: 6}
		ofTable := ledger.Counters{Messages: 3, Bytes: 30, Updates: 6, Known: 9, Committed: 2, HasOffsets: true}
		if progress.Total != total || progress.ByTable[table] != ofTable {
			t.Errorf("got %+v", progress)
		}
	})
}

func TestChecksWaitForAPlaceWithoutAGoroutineEach(t *testing.T) {
	const many = 300
	withServer(t, func(s *server) {
		s.exec(`ALTER SYSTEM SET source_check_concurrency = 2`, `ALTER SYSTEM SET source_check_interval = '1h'`)
		before := runtime.NumGoroutine()
		for i := range many {
			s.exec(fmt.Sprintf(`CREATE SOURCE s%d FROM FAKE CONNECTION c FOR ALL TABLES`, i))
		}
		s.upstream.behave(taking(time.Second / 2))
		s.crash()
		if more := runtime.NumGoroutine() - before; more > many/10 {
			t.Errorf("%d more goroutines, with two checks running", more)
		}
		s.expectBetween("checks after the first two", s.checksIn(10*time.Minute), many-2, many-2)
	})
}

func TestAWaitingCheckLeavesItsLineWhenItsSourceMovesOrIsDropped(t *testing.T) {
	withServer(t, func(s *server) {
		s.exec(`ALTER SYSTEM SET source_check_concurrency = 1`, `ALTER SYSTEM SET source_check_interval = '1h'`,
			`ALTER SYSTEM SET source_check_timeout = '1h'`, `CREATE CLUSTER other`,
			`CREATE SOURCE first FROM FAKE CONNECTION c FOR ALL TABLES WITH (CHECK INTERVAL '1s')`)
		for _, name := range []string{"moved", "dropped", "patient"} {
			s.exec(`CREATE SOURCE ` + name + ` FROM FAKE CONNECTION c FOR ALL TABLES`)
		}
		s.upstream.behave(taking(time.Minute))
		s.expectBetween("checks that take the only place", s.checksIn(time.Second), 1, 1)
		s.exec(`ALTER SYSTEM SET source_check_interval = '1s'`)
		s.expectBetween("checks while it is taken", s.checksIn(10*time.Second), 0, 0)

		before := s.upstream.get().checks
		s.exec(`ALTER SOURCE moved SET CLUSTER other`, `DROP SOURCE dropped`)
		s.pass(time.Second)
		s.expectBetween("checks on the other cluster", s.upstream.get().checks-before, 1, 1)
		s.expectBetween("open checkers", s.upstream.get().open, 3, 3)
		s.expectBetween("checks when the place is free again", s.checksIn(50*time.Second), 1, 1)
	})
}
