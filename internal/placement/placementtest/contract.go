package placementtest

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/report"
	"github.com/plumbline-db/plumbline/internal/placement/verdict"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// A Fixture is a system that conforms, with a locality on every store, for one provider to observe.
type Fixture struct {
	Kind   conformance.Kind
	Target conformance.Target
	// SelfHealing and Availability are what the provider must say of the system.
	SelfHealing  bool
	Availability conformance.Availability
	// Lose kills a store that holds a replica and that no other could replace, without costing any range its quorum.
	Lose func() (store int64)
	// Unreachable is a target that cannot be observed. Its secrets, if any, are Secret.
	Unreachable conformance.Target
}

// Secret is a password that no error may show.
const Secret = "n0t-f0r-sh0w"

// Contract checks what every provider must do. It leaves the system without the lost store.
func Contract(t *testing.T, f Fixture) {
	first := Judge(t, f.Kind, f.Target)
	if sys := first.System; sys.SelfHealing != f.SelfHealing || sys.Availability != f.Availability {
		t.Errorf("self-healing is %t and the availability rule %d, want %t and %d", sys.SelfHealing, sys.Availability, f.SelfHealing, f.Availability)
	}
	if first.Counts.Ranges == 0 || first.Counts.ViolatingObjects != [verdict.VariantCount]int{} || len(first.Unowned) > 0 {
		t.Errorf("a system that conforms has the counts %+v, and the findings %q", first.Counts, Findings(first))
	}
	t.Run("is repeatable and safe for concurrent use", func(t *testing.T) { repeatable(t, f, first.System) })
	t.Run("heeds cancellation", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := f.Kind.Provider.Observe(ctx, f.Target); err == nil {
			t.Error("it observed although its context had ended")
		}
	})
	t.Run("fails without showing a secret", func(t *testing.T) {
		if _, err := f.Kind.Provider.Observe(t.Context(), f.Unreachable); err == nil || strings.Contains(err.Error(), Secret) {
			t.Errorf("the error is %v", err)
		}
	})
	t.Run("still describes a dead store", func(t *testing.T) { survivesLoss(t, f, first.System) })
}

func repeatable(t *testing.T, f Fixture, first *observed.System) {
	var observers sync.WaitGroup
	for range 3 {
		observers.Go(func() {
			o, err := f.Kind.Provider.Observe(t.Context(), f.Target)
			if err != nil {
				t.Error(err)
				return
			}
			sys, err := observed.New(o)
			if err != nil || !reflect.DeepEqual(sys.Ranges, first.Ranges) || !reflect.DeepEqual(sys.Stores, first.Stores) || !slices.Equal(sys.Names, first.Names) {
				t.Errorf("the same system was described in another way (%v): %+v", err, o)
			}
		})
	}
	observers.Wait()
}

func survivesLoss(t *testing.T, f Fixture, before *observed.System) {
	lost := f.Lose()
	f.Target.Known = before.Described()
	after := Judge(t, f.Kind, f.Target)
	isLost := func(s observed.Store) bool { return s.ID == lost }
	was, i := before.Stores[slices.IndexFunc(before.Stores, isLost)], slices.IndexFunc(after.System.Stores, isLost)
	if i < 0 || after.System.Stores[i].Live || !slices.Equal(after.System.Stores[i].Locality, was.Locality) || len(was.Locality) == 0 {
		t.Fatalf("store %d was %+v, and the stores are now %+v", lost, was, after.System.Stores)
	}
	otherwise := func(v verdict.Verdict) bool {
		return v.Kind != verdict.UnderReplicated || v.Reason.Outlook() != verdict.Blocked
	}
	if len(after.Verdicts) == 0 || slices.ContainsFunc(after.Verdicts, otherwise) {
		t.Errorf("want ranges that are under-replicated and blocked, got %q", Findings(after))
	}
	for i := range before.Ranges.Len() {
		if _, found := after.System.Ranges.Find(before.Ranges.ID(i)); !found {
			t.Errorf("range %d has lost its id", before.Ranges.ID(i))
		}
	}
}

// Judge observes a target and makes its report.
func Judge(t testing.TB, kind conformance.Kind, target conformance.Target) *report.Report {
	t.Helper()
	o, err := kind.Provider.Observe(t.Context(), target)
	if err != nil {
		t.Fatal(err)
	}
	sys, err := observed.New(o)
	if err != nil {
		t.Fatal(err)
	}
	return report.Make(sys, report.Declared{})
}

// Findings lists a report's bounded violations, in key order: "orders: under_replicated, wait: wanted ...".
func Findings(r *report.Report) (findings []string) {
	for _, v := range r.Verdicts {
		if v.Variant == verdict.Bounded {
			findings = append(findings, zone.Label(r.Owner(v.Span).Name)+": "+v.Kind.String()+", "+v.Reason.Outlook().String()+": "+r.Detail(v))
		}
	}
	return findings
}

// Expect fails the test unless the report's Findings are exactly these.
func Expect(t testing.TB, r *report.Report, want ...string) {
	t.Helper()
	if got := Findings(r); !slices.Equal(got, want) {
		t.Errorf("the findings are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
