package fit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/fit"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

func placement(t *testing.T, stores []observed.Store, settings conformance.Settings) fit.Feasibility {
	t.Helper()
	z, err := new(zone.Parser).Parse(settings)
	if err != nil {
		t.Fatal(err)
	}
	return fit.NewFleet(stores).Placement(&z.Config).Feasibility
}

func store(node int, attributes ...string) observed.Store {
	return observed.Store{Described: true, Store: conformance.Store{Node: int64(node), Attributes: attributes, Live: true}}
}

func TestAReplicaCannotUseTwoStoresOfItsNode(t *testing.T) {
	var stores []observed.Store
	for node := range 1000 {
		stores = append(stores, store(node, "ssd"), store(node, "hdd"))
	}
	settings := conformance.Settings{"num_replicas": "3", "constraints": "{+ssd: 3}", "voter_constraints": "{+hdd: 1}"}
	if got := placement(t, stores, settings); got != fit.Outgrown {
		t.Errorf("got %v, want Outgrown", got)
	}
}

func TestHugeCountsAreAnsweredWithoutCountingToThem(t *testing.T) {
	settings := conformance.Settings{"num_replicas": "2000000000", "voter_constraints": "{+ssd: 1000000000}"}
	if got := placement(t, []observed.Store{store(1, "ssd")}, settings); got != fit.Outgrown {
		t.Errorf("got %v, want Outgrown", got)
	}
}

// Every copy but one can be a voter of any kind, and all must be: the search learns that only by trying every order.
func TestASearchThatRunsAwayIsUndecided(t *testing.T) {
	for places, want := range map[int]fit.Feasibility{5: fit.Outgrown, 14: fit.Undecided} {
		var copies, voters, everything []string
		for i := range places {
			copies, voters = append(copies, fmt.Sprintf("+c%d: 1", i)), append(voters, fmt.Sprintf("+v%d: 1", i))
			everything = append(everything, fmt.Sprintf("c%d", i+1), fmt.Sprintf("v%d", i))
		}
		stores := []observed.Store{store(0, "c0")}
		for node := range places {
			stores = append(stores, store(node+1, everything...))
		}
		got := placement(t, stores, conformance.Settings{
			"num_replicas": fmt.Sprint(places), "constraints": "{" + strings.Join(copies, ",") + "}", "voter_constraints": "{" + strings.Join(voters, ",") + "}",
		})
		if got != want {
			t.Errorf("%d places: got %v, want %v", places, got, want)
		}
	}
}
