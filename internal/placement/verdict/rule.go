package verdict

import (
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/constraint"
	"github.com/plumbline-db/plumbline/internal/placement/fit"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// A rule is the placement that a config asks for, compiled against the stores so that judging a range compares no
// strings. There is one for each distinct placement.
type rule struct {
	config              *zone.Config
	voters, nonVoters   int
	onCopies, onVoters  demands
	residency           fit.Column
	leases              []fit.Column
	placement, forLease *fit.Prospect // worked out at the first violation that needs them
}

// demands are constraints or voter_constraints.
type demands struct {
	set constraint.Set
	// universal is what each replica with a role in bound must meet; it is nil when nothing is asked of them all.
	universal fit.Column
	bound     roles
	// counted must each be met by replicas of their own, with roles in counting.
	counted  []countedDemand
	counting roles
}

type countedDemand struct {
	constraint.Term
	column fit.Column
}

type roles uint8

const (
	everyCopy  = ^roles(0)
	newVoters  = roles(1<<conformance.Voter | 1<<conformance.Incoming)
	fullCopies = everyCopy &^ (1 << conformance.Learner)
)

func (s roles) has(r observed.Replica) bool { return s&(1<<r.Role) != 0 }

func compile(fleet *fit.Fleet, c *zone.Config) *rule {
	r := &rule{
		config: c, voters: c.Voters(), nonVoters: c.NonVoters(),
		onCopies: compileDemands(fleet, c.Constraints, everyCopy, fullCopies),
		onVoters: compileDemands(fleet, c.VoterConstraints, newVoters, newVoters),
	}
	if len(c.Residency.Entries()) > 0 {
		r.residency = fleet.Any(c.Residency)
	}
	for _, preference := range c.LeasePreferences.Entries() {
		r.leases = append(r.leases, fleet.All(preference))
	}
	return r
}

func compileDemands(fleet *fit.Fleet, set constraint.Set, bound, counting roles) demands {
	d := demands{set: set, bound: bound, counting: counting}
	if universal := set.Universal(); len(universal) > 0 {
		d.universal = fleet.All(universal)
	}
	for _, term := range set.Counted() {
		d.counted = append(d.counted, countedDemand{Term: term, column: fleet.All(term.Conjunction)})
	}
	return d
}

// violations returns the kinds that the facts prove. Where they leave a kind open, it returns UnknownStore instead.
func (r *rule) violations(sys *observed.System, c *census, m *fit.Matcher) Kinds {
	found := r.misplaced(sys, c, m, fit.Maybe)
	found.addIf(UnknownStore, c.undescribed || c.unplaced && r.misplaced(sys, c, m, fit.Yes) != found)
	found.addIf(Unavailable, !c.available)
	found.addIf(UnderReplicated, c.fewestHealthy() < r.voters || c.nonVoters.healthy < r.nonVoters)
	// The last test adds something only when the config wants more voters than replicas.
	found.addIf(OverReplicated, c.mostVoters() > r.voters || c.nonVoters.all > r.nonVoters ||
		c.mostVoters() > int(r.config.NumReplicas))
	return found
}

// misplaced takes a store to meet a constraint if the answer is atLeast as given.
func (r *rule) misplaced(sys *observed.System, c *census, m *fit.Matcher, atLeast fit.Truth) (found Kinds) {
	found.addIf(Constraints, !r.onCopies.met(c.replicas, m, atLeast))
	found.addIf(VoterConstraints, !r.onVoters.met(c.replicas, m, atLeast))
	found.addIf(Residency, !allMeet(r.residency, c.replicas, everyCopy, atLeast))
	if c.leased && len(r.leases) > 0 {
		rank := r.leaseRank(c.lease, atLeast)
		_, better := r.betterHolder(sys, c, rank, fit.Maybe+fit.Yes-atLeast)
		found.addIf(LeasePreferences, rank == len(r.leases) || better)
	}
	return found
}

func allMeet(column fit.Column, replicas []observed.Replica, bound roles, atLeast fit.Truth) bool {
	if column == nil {
		return true
	}
	for _, r := range replicas {
		if column[r.Store] < atLeast && bound.has(r) {
			return false
		}
	}
	return true
}

func (d *demands) met(replicas []observed.Replica, m *fit.Matcher, atLeast fit.Truth) bool {
	if !allMeet(d.universal, replicas, d.bound, atLeast) {
		return false
	}
	if len(d.counted) == 0 {
		return true
	}
	m.Reset(len(replicas))
	for i := range d.counted {
		group, column := m.AddGroup(), d.counted[i].column
		for item, r := range replicas {
			if column[r.Store] >= atLeast && d.counting.has(r) {
				m.Accept(group, item)
			}
		}
		if !m.Take(group, d.counted[i].Count) {
			return false
		}
	}
	return true
}

// metSeparately reports whether the demands would be met if one replica could serve several counts.
func (d *demands) metSeparately(replicas []observed.Replica, atLeast fit.Truth) bool {
	for i := range d.counted {
		if d.count(i, replicas, atLeast) < d.counted[i].Count {
			return false
		}
	}
	return allMeet(d.universal, replicas, d.bound, atLeast)
}

func (d *demands) count(i int, replicas []observed.Replica, atLeast fit.Truth) int {
	n := 0
	for _, r := range replicas {
		if d.counted[i].column[r.Store] >= atLeast && d.counting.has(r) {
			n++
		}
	}
	return n
}

// leaseRank is the first preference that a replica meets, or the number of preferences.
func (r *rule) leaseRank(replica observed.Replica, atLeast fit.Truth) int {
	for rank, column := range r.leases {
		if column[replica.Store] >= atLeast {
			return rank
		}
	}
	return len(r.leases)
}

// betterHolder returns the healthy voter that meets the best preference above rank, if any does.
func (r *rule) betterHolder(sys *observed.System, c *census, rank int, atLeast fit.Truth) (observed.Replica, bool) {
	for _, column := range r.leases[:rank] {
		for _, replica := range c.replicas {
			if column[replica.Store] >= atLeast && replica != c.lease && newVoters.has(replica) && healthy(sys, replica) {
				return replica, true
			}
		}
	}
	return observed.Replica{}, false
}

// prospect says whether a violation of one kind can be mended at all.
func (r *rule) prospect(fleet *fit.Fleet, kind Kind) *fit.Prospect {
	if kind == LeasePreferences {
		if r.forLease == nil {
			r.forLease = new(fleet.Lease(r.config))
		}
		return r.forLease
	}
	if r.placement == nil {
		r.placement = new(fleet.Placement(r.config))
	}
	return r.placement
}
