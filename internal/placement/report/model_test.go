package report_test

import (
	"slices"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/constraint"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// A model judges by trying everything. It shares no code with the reporter.
type model struct {
	stores      []conformance.Store
	selfHealing bool
}

type copyOn struct {
	conformance.Store
	role  conformance.Role
	lease bool
}

func (c copyOn) meets(atoms constraint.Conjunction) bool {
	for _, atom := range atoms {
		has := slices.Contains(c.Locality, conformance.Tier{Key: atom.Key, Value: atom.Value}) ||
			atom.Key == "" && slices.Contains(c.Attributes, atom.Value)
		if has == atom.Forbidden {
			return false
		}
	}
	return true
}

func having(copies []copyOn, roles ...conformance.Role) []copyOn {
	return slices.DeleteFunc(slices.Clone(copies), func(c copyOn) bool { return !slices.Contains(roles, c.role) })
}

func alive(copies []copyOn) []copyOn {
	return slices.DeleteFunc(slices.Clone(copies), func(c copyOn) bool { return !c.Live })
}

// seat tries every way to give each place a copy of its own.
func seat(places []constraint.Conjunction, copies []copyOn) bool {
	if len(places) == 0 {
		return true
	}
	for i, c := range copies {
		if c.meets(places[0]) && seat(places[1:], slices.Delete(slices.Clone(copies), i, i+1)) {
			return true
		}
	}
	return false
}

// holds returns whether a set is met, and whether it would be if one copy could serve several counts.
func holds(set constraint.Set, bound, counted []copyOn) (met, metSeparately bool) {
	var places []constraint.Conjunction
	for _, term := range set.Terms() {
		own := slices.Repeat([]constraint.Conjunction{term.Conjunction}, term.Count)
		if term.Count == 0 && slices.ContainsFunc(bound, func(c copyOn) bool { return !c.meets(term.Conjunction) }) || !seat(own, counted) {
			return false, false
		}
		places = append(places, own...)
	}
	return seat(places, counted), true
}

func resident(c *zone.Config, copies []copyOn) bool {
	places := c.Residency.Entries()
	return len(places) == 0 || !slices.ContainsFunc(copies, func(c copyOn) bool { return !slices.ContainsFunc(places, c.meets) })
}

func hasQuorum(copies []copyOn) bool {
	before, after := having(copies, conformance.Voter, conformance.Outgoing), having(copies, conformance.Voter, conformance.Incoming)
	return 2*len(alive(after)) > len(after) && (len(before) == 0 || 2*len(alive(before)) > len(before))
}

func leaseMisplaced(c *zone.Config, copies []copyOn) bool {
	holder := slices.IndexFunc(copies, func(c copyOn) bool { return c.lease })
	if holder < 0 || len(c.LeasePreferences.Entries()) == 0 {
		return false
	}
	for _, preference := range c.LeasePreferences.Entries() {
		if copies[holder].meets(preference) {
			return false
		}
		if seat([]constraint.Conjunction{preference}, alive(having(copies, conformance.Voter, conformance.Incoming))) {
			return true
		}
	}
	return true
}

// violations maps each kind that is violated to whether the system would be content all the same.
func violations(c *zone.Config, copies []copyOn) map[string]bool {
	before, after := having(copies, conformance.Voter, conformance.Outgoing), having(copies, conformance.Voter, conformance.Incoming)
	nonVoters := having(copies, conformance.NonVoter)
	placed, content := holds(c.Constraints, copies, having(copies, conformance.Voter, conformance.Incoming, conformance.Outgoing, conformance.NonVoter))
	votersPlaced, votersContent := holds(c.VoterConstraints, after, after)
	found := map[string]bool{}
	for kind, violated := range map[string]bool{
		"unavailable":       !hasQuorum(copies),
		"under_replicated":  len(alive(before)) < c.Voters() || len(alive(after)) < c.Voters() || len(alive(nonVoters)) < c.NonVoters(),
		"over_replicated":   max(len(before), len(after)) > min(c.Voters(), int(c.NumReplicas)) || len(nonVoters) > c.NonVoters(),
		"constraints":       !placed,
		"voter_constraints": !votersPlaced,
		"lease_preferences": leaseMisplaced(c, copies),
		"residency":         !resident(c, copies),
	} {
		if violated {
			found[kind] = kind == "constraints" && content || kind == "voter_constraints" && votersContent
		}
	}
	return found
}

// placeable tries every choice of stores and roles, with one replica on a node.
func placeable(c *zone.Config, stores []conformance.Store, withLease bool, chosen []copyOn) bool {
	voters := having(chosen, conformance.Voter)
	if len(voters) > c.Voters() || len(chosen)-len(voters) > c.NonVoters() {
		return false
	}
	if len(chosen) == int(c.NumReplicas) {
		placed, _ := holds(c.Constraints, chosen, chosen)
		votersPlaced, _ := holds(c.VoterConstraints, voters, voters)
		leased := slices.ContainsFunc(voters, func(v copyOn) bool { return slices.ContainsFunc(c.LeasePreferences.Entries(), v.meets) })
		return len(voters) == c.Voters() && placed && votersPlaced && resident(c, chosen) && (leased || !withLease)
	}
	for i, store := range stores {
		if store.Leaving || slices.ContainsFunc(chosen, func(c copyOn) bool { return c.Node == store.Node }) {
			continue
		}
		for _, role := range []conformance.Role{conformance.Voter, conformance.NonVoter} {
			if placeable(c, stores[i+1:], withLease, append(chosen, copyOn{Store: store, role: role})) {
				return true
			}
		}
	}
	return false
}

// judge returns the outlook of each violated kind. bounded is what the system works toward.
func (m model) judge(c, bounded *zone.Config, copies []copyOn) map[string]string {
	live := slices.DeleteFunc(slices.Clone(m.stores), func(s conformance.Store) bool { return !s.Live })
	countsClamped := c.Voters() != bounded.Voters() || c.NumReplicas != bounded.NumReplicas
	clamped := map[string]bool{
		"under_replicated": countsClamped, "over_replicated": countsClamped,
		"constraints":       c.Constraints.Key() != bounded.Constraints.Key(),
		"voter_constraints": c.VoterConstraints.Key() != bounded.VoterConstraints.Key(),
		"lease_preferences": c.LeasePreferences.Key() != bounded.LeasePreferences.Key(),
	}
	type question struct{ live, lease bool }
	answers := map[question]bool{}
	fits := func(q question) bool {
		if _, known := answers[q]; !known {
			answers[q] = placeable(c, map[bool][]conformance.Store{false: m.stores, true: live}[q.live], q.lease, nil)
		}
		return answers[q]
	}
	outlooks := map[string]string{}
	for kind, content := range violations(c, copies) {
		switch lease := kind == "lease_preferences"; {
		case !fits(question{lease: lease}) || clamped[kind]:
			outlooks[kind] = "never"
		case !hasQuorum(copies) || !fits(question{live: true, lease: lease}):
			outlooks[kind] = "blocked"
		case !m.selfHealing || kind == "residency" || content:
			outlooks[kind] = "manual"
		default:
			outlooks[kind] = "wait"
		}
	}
	return outlooks
}

// critical returns the localities without which a range that has a quorum would have none.
func (m model) critical(copies []copyOn) (localities []string) {
	for _, store := range m.stores {
		for depth := range store.Locality {
			lost, after := store.Locality[:depth+1], slices.Clone(copies)
			for i, c := range after {
				after[i].Live = c.Live && !slices.Equal(c.Locality[:depth+1], lost)
			}
			if hasQuorum(copies) && !hasQuorum(after) {
				localities = append(localities, lost.String())
			}
		}
	}
	slices.Sort(localities)
	return slices.Compact(localities)
}
