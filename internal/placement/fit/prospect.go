package fit

import (
	"fmt"
	"slices"

	"github.com/plumbline-db/plumbline/internal/placement/constraint"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// Feasibility says whether a config can be met.
type Feasibility uint8

// The answers. Only Undescribed and Undecided are not proofs.
const (
	Feasible      Feasibility = iota // by live stores
	NeedsDead                        // only with a store that is dead
	Outgrown                         // not by these stores, even if all were live
	Contradictory                    // not by any stores
	Undescribed                      // it depends on stores about which too little is known
	Undecided                        // the search ran out of budget
)

// A Prospect is a Feasibility with its reason.
type Prospect struct {
	Feasibility Feasibility
	// Why is a clause that explains NeedsDead, Outgrown or Contradictory.
	Why string
}

// Impossible reports whether no placement meets the config, even with every node alive.
func (p Prospect) Impossible() bool {
	return p.Feasibility == Outgrown || p.Feasibility == Contradictory
}

// Placement says whether the replicas of a config can be placed. It ignores lease preferences.
func (f *Fleet) Placement(c *zone.Config) Prospect {
	if why := overbooked(c); why != "" {
		return Prospect{Feasibility: Contradictory, Why: why}
	}
	sh := shapeOf(c)
	p := Prospect{Feasibility: f.feasibility([]shape{sh})}
	switch p.Feasibility {
	case Contradictory:
		p.Why = contradiction(c, sh)
	case Outgrown:
		p.Why = f.shortage(c, sh, view{atLeast: Maybe}, "node")
	case NeedsDead:
		p.Why = f.shortage(c, sh, view{atLeast: Maybe, liveOnly: true}, "live node")
	default:
	}
	return p
}

// Lease says whether the replicas of a config can be placed so that a voter meets one of its lease preferences.
func (f *Fleet) Lease(c *zone.Config) Prospect {
	placement := f.Placement(c)
	if placement.Impossible() {
		return placement
	}
	p := Prospect{Feasibility: f.feasibility(shapeOf(c).withLease(c.LeasePreferences))}
	switch p.Feasibility {
	case placement.Feasibility:
		return placement
	case Contradictory:
		p.Why = fmt.Sprintf("the config allows no voter where lease_preferences %s want the lease", c.LeasePreferences)
	case Outgrown:
		p.Why = fmt.Sprintf("no store that could hold a voter meets lease_preferences %s", c.LeasePreferences)
	case NeedsDead:
		p.Why = fmt.Sprintf("no live store that could hold a voter meets lease_preferences %s", c.LeasePreferences)
	}
	return p
}

// feasibility judges shapes of which any one would do.
func (f *Fleet) feasibility(shapes []shape) Feasibility {
	if shapes = slices.DeleteFunc(shapes, shape.contradictory); len(shapes) == 0 {
		return Contradictory
	}
	gaveUp := false
	fits := func(v view) Truth {
		best, budget := No, searchBudget
		for i := 0; i < len(shapes) && best != Yes; i++ {
			best = max(best, f.fits(shapes[i], v, &budget))
		}
		gaveUp = gaveUp || best == Maybe
		return best
	}
	switch {
	case fits(view{liveOnly: true, atLeast: Yes}) == Yes:
		return Feasible
	case fits(view{atLeast: Maybe}) == No:
		return Outgrown
	case fits(view{liveOnly: true, atLeast: Maybe}) == No && fits(view{atLeast: Yes}) == Yes:
		return NeedsDead
	case gaveUp:
		return Undecided
	}
	return Undescribed
}

func contradiction(c *zone.Config, sh shape) string {
	for _, term := range slices.Concat(sh.copies, sh.voters) {
		if a, b, found := term.Conjunction.Conflict(); found {
			return fmt.Sprintf("one replica would have to meet both %s and %s", a, b)
		}
		if !sh.imaginable(term.Conjunction) {
			return fmt.Sprintf("%s lies outside residency %s", term.Conjunction, c.Residency)
		}
	}
	return fmt.Sprintf("constraints %s and voter_constraints %s cannot both hold with %s", c.Constraints, c.VoterConstraints,
		Count(int(c.NumReplicas), "replica"))
}

// shortage names the simplest demand for which there are too few nodes.
func (f *Fleet) shortage(c *zone.Config, sh shape, v view, noun string) string {
	universal := c.Constraints.Universal()
	demands := slices.Concat([]constraint.Term{{Conjunction: universal, Count: int(c.NumReplicas)}}, sh.copies)
	for _, term := range append(sh.voters, constraint.Term{Conjunction: c.VoterConstraints.Universal(), Count: c.Voters()}) {
		demands = append(demands, constraint.Term{Conjunction: slices.Concat(term.Conjunction, universal), Count: term.Count})
	}
	usable := f.usable(v, f.Any(c.Residency))
	for _, d := range demands {
		found := len(f.nodesWith(v.atLeast, usable, f.All(d.Conjunction)))
		if found >= d.Count {
			continue
		}
		wanted := Count(d.Count, noun)
		if len(d.Conjunction) > 0 {
			wanted += " matching " + d.Conjunction.String()
		}
		if len(c.Residency.Entries()) > 0 {
			wanted += " within residency " + c.Residency.String()
		}
		return fmt.Sprintf("the config needs %s, and the fleet has %d", wanted, found)
	}
	return fmt.Sprintf("the constraints compete for the same %ss, and a node holds one replica", noun)
}

// Count writes "1 node" or "3 nodes".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
