package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/constraint"
	"github.com/plumbline-db/plumbline/internal/placement/fit"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
)

// A hearing goes over one verdict again to put it into words, which are too large to keep for every range.
type hearing struct {
	Verdict
	trial
	result *Result
	sys    *observed.System
	rule   *rule
}

func (r *Result) hear(v Verdict) *hearing {
	first := int(v.Span)
	if v.Kind == NeedsSplit {
		for keys := r.System.Ranges.Span(int(v.Range)); first > 0 && r.Spans[first-1].Overlaps(keys); {
			first--
		}
	}
	t := trial{census: new(takeCensus(r.System, int(v.Range))), variant: v.Variant, policy: r.compiled[v.Span], leading: r.compiled[first]}
	return &hearing{Verdict: v, trial: t, result: r, sys: r.System, rule: t.policy.rules[v.Variant]}
}

// Detail says what was wanted and what was found.
func (r *Result) Detail(v Verdict) string {
	switch h := r.hear(v); v.Kind {
	case Unavailable:
		return h.unavailable() + h.unhealthy()
	case UnderReplicated:
		return h.counts(h.fewestHealthy(), h.nonVoters.healthy, "healthy ") + h.unhealthy()
	case OverReplicated:
		return h.overReplicated()
	case Constraints:
		return h.unmet(&h.rule.onCopies, "replica")
	case VoterConstraints:
		return h.unmet(&h.rule.onVoters, "voter")
	case LeasePreferences:
		return h.leaseMisplaced()
	case Residency:
		return fmt.Sprintf("wanted every copy within %s, found %s", h.rule.config.Residency,
			h.strays(h.rule.residency, everyCopy, h.rule.config.Residency.Atoms()))
	case NeedsSplit:
		fields := h.splitFields(v.Variant)
		return fmt.Sprintf("wanted %s, found the range shared with earlier keys that want %s",
			h.policy.Configs[v.Variant].Describe(fields), h.leading.Configs[v.Variant].Describe(fields))
	case NotReconciled:
		stale := r.stale(int(v.Range), int(v.Span))
		return fmt.Sprintf("wanted %s, found that the storage layer was told %s", stale.Zoned.Describe(stale.Fields), stale.Told.Describe(stale.Fields))
	default:
		return "wanted to know where each copy is, found that " + h.unknownStores()
	}
}

// list joins what describe says of each replica, skipping those of which it says nothing.
func (h *hearing) list(describe func(observed.Replica, *observed.Store) string) string {
	var parts []string
	for _, r := range h.replicas {
		if part := describe(r, &h.sys.Stores[r.Store]); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ", ")
}

func (h *hearing) unhealthy() string {
	list := h.list(func(r observed.Replica, store *observed.Store) string {
		switch {
		case !store.Live:
			return store.Label() + " is dead"
		case r.Lagging:
			return store.Label() + " is behind"
		}
		return ""
	})
	if list == "" {
		return ""
	}
	return " (" + list + ")"
}

func (h *hearing) unknownStores() string {
	return h.list(func(_ observed.Replica, store *observed.Store) string {
		switch {
		case !store.Described:
			return store.Label() + " is not described"
		case len(store.Locality) == 0:
			return store.Label() + " has no locality"
		}
		return ""
	})
}

func (h *hearing) unavailable() string {
	if h.sys.Availability != conformance.Majority {
		if !h.leaseHealthy {
			return "wanted a healthy leader, found none"
		}
		return fmt.Sprintf("wanted %s for a write, found %d", fit.Count(h.sys.Ranges.MinVoters(int(h.Range)), "healthy voter"), h.newHalf.healthy)
	}
	half, which := h.newHalf, "the new "
	if half.majority() {
		half, which = h.oldHalf, "the old "
	}
	if !slices.ContainsFunc(h.replicas, func(r observed.Replica) bool { return inOldHalf(r.Role) != inNewHalf(r.Role) }) {
		which = ""
	}
	return fmt.Sprintf("wanted %d of %s%s healthy for a quorum, found %d", half.all/2+1, which, fit.Count(half.all, "voter"), half.healthy)
}

func (h *hearing) counts(voters, nonVoters int, adjective string) string {
	if h.rule.nonVoters == 0 && h.nonVoters.all == 0 {
		return fmt.Sprintf("wanted %s, found %d", fit.Count(h.rule.voters, adjective+"voter"), voters)
	}
	return fmt.Sprintf("wanted %s and %s, found %d and %d",
		fit.Count(h.rule.voters, adjective+"voter"), fit.Count(h.rule.nonVoters, adjective+"non-voter"), voters, nonVoters)
}

func (h *hearing) overReplicated() string {
	if replicas := int(h.rule.config.NumReplicas); h.rule.voters > replicas && h.mostVoters() > replicas {
		return fmt.Sprintf("wanted %s, found %d", fit.Count(replicas, "replica"), h.mostVoters()+h.nonVoters.all)
	}
	return h.counts(h.mostVoters(), h.nonVoters.all, "")
}

func (h *hearing) unmet(d *demands, noun string) string {
	var parts []string
	if !allMeet(d.universal, h.replicas, d.bound, fit.Maybe) {
		universal := d.set.Universal()
		parts = append(parts, fmt.Sprintf("wanted every %s on %s, found %s", noun, universal, h.strays(d.universal, d.bound, universal)))
	}
	for i, demand := range d.counted {
		if found := d.count(i, h.replicas, fit.Maybe); found < demand.Count {
			parts = append(parts, fmt.Sprintf("wanted %s on %s, found %d", fit.Count(demand.Count, noun), demand.Conjunction, found))
		}
	}
	if len(parts) > 0 {
		return strings.Join(parts, ", and ")
	}
	return fmt.Sprintf("wanted separate %ss for each count of %s, found that %s would have to serve more than one", noun, d.set, h.shared(d))
}

// shared names the replicas that meet several counts.
func (h *hearing) shared(d *demands) string {
	return h.list(func(r observed.Replica, store *observed.Store) string {
		met := 0
		for _, demand := range d.counted {
			if demand.column[r.Store] != fit.No && d.counting.has(r) {
				met++
			}
		}
		if met < 2 {
			return ""
		}
		return store.Label()
	})
}

// strays names the replicas that fail a column, those that are alike together: "s11 and s12 (region=oslo), s41 (region=lima)".
func (h *hearing) strays(column fit.Column, bound roles, atoms []constraint.Atom) string {
	var places []string
	labels := map[string][]string{}
	for _, r := range h.replicas {
		if column[r.Store] != fit.No || !bound.has(r) {
			continue
		}
		place := h.locate(r, atoms)
		if labels[place] == nil {
			places = append(places, place)
		}
		labels[place] = append(labels[place], h.sys.Stores[r.Store].Label())
	}
	for i, place := range places {
		places[i] = enumerate(labels[place]) + place
	}
	return strings.Join(places, ", ")
}

// locate says what a replica's store has under the keys that atoms mention: " (region=lyon)".
func (h *hearing) locate(r observed.Replica, atoms []constraint.Atom) string {
	var facts []string
	for _, atom := range atoms {
		if fact := factFor(&h.sys.Stores[r.Store], atom); fact != "" && !slices.Contains(facts, fact) {
			facts = append(facts, fact)
		}
	}
	if r.Role == conformance.Learner {
		facts = append(facts, "learning")
	}
	if len(facts) == 0 {
		return ""
	}
	return " (" + strings.Join(facts, ", ") + ")"
}

func factFor(store *observed.Store, atom constraint.Atom) string {
	switch {
	case fit.Meets(store, atom) == fit.Maybe:
		return ""
	case atom.Key == "" && slices.Contains(store.Attributes, atom.Value):
		return atom.Value
	case atom.Key == "":
		return "no " + atom.Value
	}
	for _, tier := range store.Locality {
		if tier.Key == atom.Key {
			return tier.Key + "=" + tier.Value
		}
	}
	return "no " + atom.Key
}

func (h *hearing) leaseMisplaced() string {
	preferences := h.rule.config.LeasePreferences
	found := h.sys.Stores[h.lease.Store].Label() + h.locate(h.lease, preferences.Atoms())
	rank := h.rule.leaseRank(h.lease, fit.Maybe)
	if rank == len(h.rule.leases) {
		return fmt.Sprintf("wanted the lease on one of %s, found it on %s", preferences, found)
	}
	better, _ := h.rule.betterHolder(h.sys, h.census, rank, fit.Yes)
	choice := "second choice"
	if rank > 1 {
		choice = fmt.Sprintf("choice %d", rank+1)
	}
	return fmt.Sprintf("wanted the lease on %s, which %s offers, found it on %s, only %s",
		preferences.Entries()[h.rule.leaseRank(better, fit.Yes)], h.sys.Stores[better.Store].Label(), found, choice)
}
