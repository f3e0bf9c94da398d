package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/placement/fit"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// A Remedy says what would mend a violation, and why. It is in parts, so that those of one object which differ only in
// their items can be said in one sentence.
type Remedy struct {
	Before string
	Items  []string
	After  string
}

func (r Remedy) String() string { return r.Before + enumerate(r.Items) + r.After }

// enumerate writes "a, b and c".
func enumerate(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Remedy starts with what to do. For a range that takes no writes that is always to restore them, whatever else is wrong.
func (r *Result) Remedy(v Verdict) Remedy {
	switch h := r.hear(v); {
	case v.Kind == Unavailable || v.Reason == NoQuorum:
		return Remedy{Before: h.restoreQuorum()}
	case v.Reason == Clamped:
		return Remedy{Before: "widen the tenant's bounds, or ask for what they allow: they ", Items: h.clamp()}
	case v.Reason == DeclaredHere && h.sys.SelfHealing:
		return h.declaredHere()
	case v.Reason == DeclaredHere, v.Reason == NoRepair:
		return Remedy{Items: []string{h.byHand()}, After: ": this system does not repair placement"}
	case v.Reason == Repairable:
		return Remedy{Before: "wait: the system can ", Items: []string{chores[v.Kind]}, After: " by itself"}
	default:
		return Remedy{Before: h.obstacle()}
	}
}

func (h *hearing) obstacle() string {
	switch h.Reason {
	case StoreUnknown:
		return "describe the stores, then look again: " + h.unknownStores()
	case FleetUnknown:
		return "describe every store with its locality: whether a placement exists depends on those that have none"
	case SearchGaveUp:
		return "simplify the constraints: there are too many ways to try them to tell whether a placement exists"
	case Contradictory:
		return "change " + h.author() + ": " + h.why()
	case Outgrown:
		return "add nodes or change " + h.author() + ": " + h.why()
	case NeedsDeadNode:
		return "bring back or replace " + h.deadStores() + ": " + h.why()
	default:
		return "move a replica by hand, or make the counts exclude each other: the system counts one replica twice and is content"
	}
}

// chores say what mends each kind.
var chores = [KindCount]string{
	UnderReplicated: "add the missing replicas", OverReplicated: "remove the surplus replicas",
	Constraints: "move the replicas", VoterConstraints: "move the voters", LeasePreferences: "move the lease", Residency: "move the copies",
	NeedsSplit: "split the range", NotReconciled: "pass the zone on to the storage layer",
}

func (h *hearing) prospect(r *rule) *fit.Prospect {
	if h.Kind == LeasePreferences {
		return r.forLease
	}
	return r.placement
}

func (h *hearing) why() string { return h.prospect(h.rule).Why }

// author is what made the config that cannot be met.
func (h *hearing) author() string {
	if fields := h.policy.clamped & zone.Placement; h.Variant == Bounded && fields != 0 {
		return fmt.Sprintf("the tenant's bounds, which clamp %s", fields)
	}
	return "the zone"
}

func (h *hearing) clamp() []string {
	if h.Kind == NeedsSplit {
		return []string{"give both parts of the range the same config"}
	}
	return []string{"set " + h.policy.Configs[Bounded].Describe(h.policy.clamped&violatedFields[h.Kind])}
}

func (h *hearing) restoreQuorum() string {
	stores := h.list(func(r observed.Replica, store *observed.Store) string {
		if healthy(h.sys, r) || !inOldHalf(r.Role) && !inNewHalf(r.Role) {
			return ""
		}
		return store.Label()
	})
	if stores == "" {
		return "give the range a leader and as many voters as a write needs: until then it takes no writes"
	}
	return "bring back " + stores + ": until then the range takes no writes and cannot repair itself"
}

// deadStores names the range's own dead stores or, if it has none, some of the fleet's.
func (h *hearing) deadStores() string {
	const most = 5
	own := h.list(func(_ observed.Replica, store *observed.Store) string {
		if store.Live {
			return ""
		}
		return store.Label()
	})
	if own != "" {
		return own
	}
	var labels []string
	for i := range h.sys.Stores {
		if store := &h.sys.Stores[i]; !store.Live {
			labels = append(labels, store.Label())
		}
	}
	if len(labels) > most {
		labels = append(labels[:most], "...")
	}
	return "dead stores (" + strings.Join(labels, ", ") + ")"
}

func (h *hearing) declaredHere() Remedy {
	if h.Kind == Residency {
		return Remedy{Before: "give the system constraints that keep every copy within the residency: it knows nothing of residency"}
	}
	fields := h.policy.foreign[h.Variant] & violatedFields[h.Kind]
	if h.Kind == NeedsSplit {
		fields = h.splitFields(h.Variant)
	}
	return Remedy{
		Before: "set ", Items: []string{h.policy.Configs[h.Variant].Describe(fields)},
		After: " in the system itself: it does not know what is declared here",
	}
}

func (h *hearing) byHand() string {
	behind := slices.ContainsFunc(h.replicas, func(r observed.Replica) bool { return r.Lagging })
	dead := slices.ContainsFunc(h.replicas, func(r observed.Replica) bool { return !h.sys.Stores[r.Store].Live })
	switch {
	case h.Kind == UnderReplicated && dead:
		return "bring back " + h.deadStores() + " or add replicas elsewhere by hand"
	case h.Kind == UnderReplicated && behind:
		return "see that the replicas that are behind catch up, or replace them by hand"
	}
	return chores[h.Kind] + " by hand"
}
