package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/placement/fit"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// Remedy says what would mend a violation, and why. It starts with what to do.
func (r *Result) Remedy(v Verdict) string {
	switch h := r.hear(v); v.Reason {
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
	case Clamped:
		return "widen the tenant's bounds or ask for what they allow: " + h.clamp()
	case NoQuorum:
		return h.restoreQuorum()
	case NeedsDeadNode:
		return "bring back or replace " + h.deadStores() + ": " + h.why()
	case DeclaredHere:
		return h.declaredHere()
	case NoRepair:
		return h.byHand()
	case CountedTwice:
		return "move a replica by hand, or make the counts exclude each other: the system counts one replica twice and is content"
	default:
		return "wait: the system " + chores[v.Kind].automatic + " by itself"
	}
}

// chores say what mends each kind, when the system does it and when someone else must.
var chores = [KindCount]struct{ automatic, manual string }{
	UnderReplicated:  {"can add the missing replicas", "add the missing replicas"},
	OverReplicated:   {"can remove the surplus replicas", "remove the surplus replicas"},
	Constraints:      {"can move the replicas", "move the replicas"},
	VoterConstraints: {"can move the voters", "move the voters"},
	LeasePreferences: {"can move the lease", "move the lease"},
	Residency:        {"can move the copies", "move the copies"},
	NeedsSplit:       {"can split the range", "split the range"},
	NotReconciled:    {"should pass the zone on to its storage layer", "apply the zone to the storage layer"},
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
		return fmt.Sprintf("the tenant's bounds, which set %s", h.policy.Configs[Bounded].Describe(fields))
	}
	return "the zone"
}

func (h *hearing) clamp() string {
	if h.Kind == NeedsSplit {
		return "they give both parts of the range the same config"
	}
	return "they set " + h.policy.Configs[Bounded].Describe(h.policy.clamped&violatedFields[h.Kind])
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

func (h *hearing) declaredHere() string {
	if !h.sys.SelfHealing {
		return h.byHand()
	}
	if h.Kind == Residency {
		return "give the system constraints that keep every copy within the residency: it knows nothing of residency"
	}
	fields := h.policy.foreign[h.Variant] & violatedFields[h.Kind]
	if h.Kind == NeedsSplit {
		fields = h.splitFields(h.Variant)
	}
	return fmt.Sprintf("set %s in the system itself: that is declared only here", h.policy.Configs[h.Variant].Describe(fields))
}

func (h *hearing) byHand() string {
	behind := slices.ContainsFunc(h.replicas, func(r observed.Replica) bool { return r.Lagging && h.sys.Stores[r.Store].Live })
	dead := slices.ContainsFunc(h.replicas, func(r observed.Replica) bool { return !h.sys.Stores[r.Store].Live })
	switch {
	case h.Kind == UnderReplicated && dead:
		return "bring back " + h.deadStores() + ", or add replicas elsewhere by hand: this system does not repair placement"
	case h.Kind == UnderReplicated && behind:
		return "see that the replicas that are behind catch up, or replace them by hand: this system does not repair placement"
	}
	return chores[h.Kind].manual + " by hand: this system does not repair placement"
}
