package zone

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/placement/constraint"
)

// An Excess is a field whose requested value is out of bounds.
type Excess struct {
	Field                     Field
	Requested, Bound, Clamped string
}

// Clamp returns the config that the system works toward in place of requested, and the fields that were out of bounds.
// Each field is clamped by itself, in order, so the result may be one that no placement meets. A nil b limits nothing.
func (b *Bounds) Clamp(requested Config) (Config, []Excess) {
	if b == nil {
		return requested, nil
	}
	c := requested
	var excesses []Excess
	note := func(f Field, bound string) {
		excesses = append(excesses, Excess{Field: f, Requested: requested.Text(f), Bound: bound, Clamped: c.Text(f)})
	}
	for i, limits := range b.numbers {
		if n := c.number(Field(i)); limits != nil && limits.clamp(*n) != *n {
			*n = limits.clamp(*n)
			note(Field(i), limits.String())
		}
	}
	if !b.restricted {
		return c, excesses
	}
	bound := "allowed " + b.allowed.String() + ", fallback " + b.fallback.String()
	if !b.conforms(c.Constraints) {
		c.Constraints = b.share(int(c.NumReplicas))
		note(Constraints, bound)
	}
	if !b.conforms(c.VoterConstraints) {
		c.VoterConstraints = b.replaceVoters(c.VoterConstraints.Terms(), int(c.NumVoters))
		note(VoterConstraints, bound)
	}
	if entries := c.LeasePreferences.Entries(); !b.permits(c.LeasePreferences.Atoms()) {
		kept := slices.DeleteFunc(slices.Clone(entries), func(e constraint.Conjunction) bool { return !b.permits(e) })
		c.LeasePreferences = constraint.NewChoices(kept...)
		note(LeasePreferences, bound)
	}
	return c, excesses
}

func (b *Bounds) permits(atoms []constraint.Atom) bool {
	return !slices.ContainsFunc(atoms, func(a constraint.Atom) bool { return !slices.Contains(b.allowed, a) })
}

// conforms ignores counts. Asking for nothing is out of bounds when there is a fallback to ask for instead.
func (b *Bounds) conforms(set constraint.Set) bool {
	if len(set.Terms()) == 0 {
		return len(b.fallback.Entries()) == 0
	}
	return b.permits(set.Atoms())
}

// share divides replicas among the fallbacks, extras to the last. A share of 0 is kept, and means every replica.
func (b *Bounds) share(replicas int) constraint.Set {
	entries := b.fallback.Entries()
	terms := make([]constraint.Term, len(entries))
	for i, entry := range entries {
		terms[i] = constraint.Term{Conjunction: entry, Count: replicas / (len(entries) - i)}
		replicas -= terms[i].Count
	}
	return constraint.NewSet(terms...)
}

// replaceVoters keeps a single home region single. Its count is the greatest odd number up to half of the voters.
func (b *Bounds) replaceVoters(terms []constraint.Term, numVoters int) constraint.Set {
	if len(terms) != 1 || len(b.fallback.Entries()) == 0 {
		return b.share(numVoters)
	}
	home := constraint.Term{Conjunction: b.fallback.Entries()[0]}
	if half := numVoters / 2; terms[0].Count > 0 && half > 0 {
		home.Count = half - (1 - half%2)
	}
	return constraint.NewSet(home)
}
