package fit

import (
	"fmt"
	"slices"

	"github.com/plumbline-db/plumbline/internal/placement/constraint"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// A shape restates a config as places to fill. Each replica fills exactly one place among copies, and at most one
// among voters, and its store must meet both.
type shape struct {
	// copies has as many places as there are replicas.
	copies []constraint.Term
	// voters has a place for each voter.
	voters    []constraint.Term
	residency constraint.Choices
}

// overbooked describes counts that no number of stores could meet, or returns "".
func overbooked(c *zone.Config) string {
	switch {
	case c.Voters() > int(c.NumReplicas):
		return fmt.Sprintf("num_voters (%d) is more than num_replicas (%d)", c.Voters(), c.NumReplicas)
	case c.Constraints.Total() > int(c.NumReplicas):
		return fmt.Sprintf("the counts in constraints add up to %d, and num_replicas is %d", c.Constraints.Total(), c.NumReplicas)
	case c.VoterConstraints.Total() > c.Voters():
		return fmt.Sprintf("the counts in voter_constraints add up to %d, and only %d replicas vote", c.VoterConstraints.Total(), c.Voters())
	}
	return ""
}

// shapeOf needs a config that is not overbooked.
func shapeOf(c *zone.Config) shape {
	return shape{
		copies:    places(c.Constraints, int(c.NumReplicas)),
		voters:    places(c.VoterConstraints, c.Voters()),
		residency: c.Residency,
	}
}

// places adds what every replica must meet to each count, and adds the places that the counts leave over.
func places(set constraint.Set, total int) []constraint.Term {
	universal := set.Universal()
	terms := set.Counted()
	for i, term := range terms {
		terms[i].Conjunction = slices.Concat(term.Conjunction, universal)
	}
	if spare := total - set.Total(); spare > 0 {
		terms = append(terms, constraint.Term{Conjunction: universal, Count: spare})
	}
	return terms
}

// withLease returns every way to make one of the voters meet one of the preferences.
func (s shape) withLease(preferences constraint.Choices) []shape {
	var shapes []shape
	for _, preference := range preferences.Entries() {
		for i, term := range s.voters {
			holder := constraint.Term{Conjunction: slices.Concat(term.Conjunction, preference), Count: 1}
			voters := append(slices.Clone(s.voters), holder)
			voters[i].Count--
			shapes = append(shapes, shape{copies: s.copies, voters: voters, residency: s.residency})
		}
	}
	return shapes
}

// maxImaginedReplicas bounds the work of contradictory. Above it the real stores decide alone.
const maxImaginedReplicas = 1024

// contradictory reports whether the shape could not be met even by stores made to order.
func (s shape) contradictory() bool {
	replicas := 0
	for _, term := range s.copies {
		if replicas += term.Count; !s.imaginable(term.Conjunction) {
			return true
		}
	}
	if replicas > maxImaginedReplicas {
		return false
	}
	var m Matcher
	m.Reset(replicas)
	for _, voter := range s.voters {
		group, first := m.AddGroup(), 0
		for _, term := range s.copies {
			if s.imaginable(slices.Concat(voter.Conjunction, term.Conjunction)) {
				for i := range term.Count {
					m.Accept(group, first+i)
				}
			}
			first += term.Count
		}
		if !m.Take(group, voter.Count) {
			return true
		}
	}
	return false
}

// imaginable reports whether there could be a store that meets both atoms and the residency.
func (s shape) imaginable(atoms constraint.Conjunction) bool {
	consistent := func(extra constraint.Conjunction) bool {
		_, _, conflict := slices.Concat(atoms, extra).Conflict()
		return !conflict
	}
	if len(s.residency.Entries()) == 0 {
		return consistent(nil)
	}
	return slices.ContainsFunc(s.residency.Entries(), consistent)
}
