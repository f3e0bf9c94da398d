package params

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/params/rules"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// TestMain fixes the seed. -rapid.seed and -rapid.checks explore further.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func oneOf[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "") }

var anyState = rapid.Custom(func(t *rapid.T) desired {
	value := rapid.SampledFrom([]ruled{{"1", "a"}, {"1", "b"}, {"2", "a"}, {"", "a"}})
	byName := rapid.MapOfN(rapid.SampledFrom([]string{"x", "y", "z"}), value, 1, 3)
	return rapid.MapOf(rapid.SampledFrom([]string{"u1", "u2", "u10"}), byName).Draw(t, "state")
})

func (f *fleet) reconcile(s *scope, want desired) {
	f.must(f.catalog.Update(func(tx *catalog.Txn) error {
		s.reconcile(tx, want)
		return nil
	}))
}

func differences(a, b desired) (count int) {
	for _, id := range keysOf(a, b) {
		for _, name := range keysOf(a[id], b[id]) {
			if a[id][name] != b[id][name] {
				count++
			}
		}
	}
	return count
}

func TestReconcileWritesExactlyTheDifference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, s, have := newFleet(t, Config{}), oneOf(t, scopes...), desired{}
		for _, want := range rapid.SliceOfN(anyState, 1, 4).Draw(t, "states") {
			f.store.commits = nil
			f.reconcile(s, want)
			f.reconcile(s, want)
			if now := f.catalog.Snapshot(); !storedRows(now, s).equal(want) || !workingCopy(now, s).equal(want) {
				t.Fatalf("stored %v, working %v, want %v", storedRows(now, s), workingCopy(now, s), want)
			}
			if n := differences(have, want); len(f.store.commits) != min(n, 1) || (n > 0 && len(f.store.commits[0]) != n) {
				t.Fatalf("wrote %q for %d differences", f.store.commits, n)
			}
			have = want
		}
	})
}

var errRolledBack = errors.New("rolled back")

func TestEveryOrderOfUpdatesGivesTheSameWorkingCopy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, s, want := newFleet(t, Config{}), oneOf(t, scopes...), anyState.Draw(t, "after")
		f.reconcile(s, anyState.Draw(t, "before"))
		_ = f.catalog.Update(func(tx *catalog.Txn) error {
			s.reconcile(tx, want)
			for _, u := range rapid.Permutation(s.updates(tx)).Draw(t, "order") {
				s.apply(tx, []update{u})
			}
			if got := workingCopy(tx, s); !got.equal(want) {
				t.Fatalf("got %v, want %v", got, want)
			}
			return errRolledBack
		})
	})
}

// fixedSource always says the same.
type fixedSource rules.File

func (fixedSource) String() string { return "fixed" }

func (s fixedSource) read(context.Context, *catalog.Snapshot) (reading, error) {
	return reading{rulings: map[string]*ruling{environmentKey: {environmentKey, s.Globals, s.Rules}}}, nil
}

func anyRules(t *rapid.T) fixedSource {
	values := rapid.MapOfN(rapid.SampledFrom([]string{"p", "q"}), rapid.SampledFrom([]string{"1", "02", "3", "bad"}), 1, 2)
	file := fixedSource{}
	if oneOf(t, true, false, false) {
		file.Globals = values.Draw(t, "globals")
	}
	for range oneOf(t, 2, 3, 1, 0) {
		rule := rules.Rule{Kind: oneOf(t, rules.Cluster, rules.Replica), Parameters: values.Draw(t, "values")}
		clause := rules.Clause{Attribute: rules.ClusterName, Op: "in", Values: []string{oneOf(t, "a", "b"), "big", "r2"}, Negate: oneOf(t, true, false)}
		if rule.Kind == rules.Replica {
			clause.Attribute = oneOf(t, rules.ClusterName, rules.ReplicaSize, rules.ReplicaName)
		}
		rule.Clauses = []rules.Clause{clause}
		file.Rules = append(file.Rules, rule)
	}
	return file
}

func anyStatement(t *rapid.T) string {
	cluster, parameter, n, size := oneOf(t, "a", "b"), oneOf(t, "p", "q"), oneOf(t, 1, 2, 3, 0), oneOf(t, "big", "small")
	return oneOf(t,
		fmt.Sprintf("CREATE OR REPLACE CLUSTER %s (SIZE %s, REPLICATION FACTOR %d)", cluster, size, n),
		fmt.Sprintf("ALTER CLUSTER %s RENAME TO %s", cluster, oneOf(t, "a", "b", "c")),
		fmt.Sprintf("ALTER CLUSTER %s SET FEATURES (%s = %d)", cluster, parameter, n),
		fmt.Sprintf("CREATE OR REPLACE CLUSTER REPLICA %s.r%d (SIZE %s)", cluster, n, size),
		fmt.Sprintf("ALTER CLUSTER REPLICA %s.r1 RENAME TO r%d", cluster, n),
		fmt.Sprintf("DROP CLUSTER REPLICA %s.r%d", cluster, n),
		fmt.Sprintf("CREATE OR REPLACE PARAMETER %s TYPE bigint DEFAULT %d SCOPE %s", parameter, n, oneOf(t, "CLUSTER", "REPLICA")),
		fmt.Sprintf("ALTER SYSTEM SET %s = %d", parameter, n),
		"ALTER SYSTEM RESET ALL", "DROP PARAMETER "+parameter+" CASCADE", "DROP CLUSTER "+cluster)
}

// After each step, what statements keep up piece by piece is what a full reconcile gives, and what a restart loads.
func TestTheWorkingCopyIsCompleteAndSurvivesARestart(t *testing.T) {
	withOverrides := 0
	rapid.Check(t, func(t *rapid.T) {
		f := newFleet(t, Config{})
		f.exec(`CREATE CLUSTER a (REPLICATION FACTOR 2);
			CREATE PARAMETER p TYPE bigint DEFAULT 0 SCOPE CLUSTER; CREATE PARAMETER q TYPE bigint DEFAULT 0 SCOPE REPLICA`)
		for step := range 16 {
			if step%5 == 0 {
				f.service.source = anyRules(t)
				f.must(f.sync())
			} else if err := f.try(anyStatement(t)); err != nil && sqlerr.Is(sqlerr.From(err), sqlerr.InternalError) {
				t.Fatal(err)
			}
			commits, before := len(f.store.commits), f.catalog.Snapshot()
			f.must(f.catalog.Update(func(tx *catalog.Txn) error {
				reconcileAll(tx)
				return nil
			}))
			if f.restart(); len(f.store.commits) != commits {
				t.Fatalf("a full reconcile still had to write %q", f.store.commits[commits:])
			}
			for _, s := range scopes {
				if got := workingCopy(f.catalog.Snapshot(), s); !got.equal(workingCopy(before, s)) {
					t.Fatalf("after a restart %v, before it %v", got, workingCopy(before, s))
				}
			}
			withOverrides += min(len(f.overrides()), 1)
		}
	})
	if withOverrides < 100 {
		t.Errorf("only %d states had an override", withOverrides)
	}
}

func TestHistoryKeepsTheLatest(t *testing.T) {
	f := newFleet(t, Config{})
	f.service.source = fixedSource{Rules: []rules.Rule{{Kind: rules.Replica, Parameters: map[string]string{checkConcurrency.Name: "1"}}}}
	f.must(f.sync())
	f.exec("CREATE CLUSTER a (REPLICATION FACTOR 10000); CREATE CLUSTER b")
	kept := history.All(f.catalog.Snapshot())
	if len(kept) != historyLength || kept[0].Replica != "r2" || kept[len(kept)-1].Cluster != "b" {
		t.Errorf("kept %d, from %v to %v", len(kept), kept[0], kept[len(kept)-1])
	}
}
