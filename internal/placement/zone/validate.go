package zone

import (
	"fmt"
	"slices"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/constraint"
)

const (
	minRangeMaxBytes = 64 << 20
	rangeSizes       = Fields(1<<RangeMinBytes | 1<<RangeMaxBytes)
)

// A Problem is a reason to refuse a zone.
type Problem struct {
	Message, Hint string
	// Fields are those whose values give rise to it.
	Fields Fields
}

// Problems lists what is wrong with the zone at name, together with what it inherits. It does not look at stores, and
// accepts much that no placement can meet. The availability rule decides whether two voters make sense.
func (h Hierarchy) Problems(name conformance.Name, rule conformance.Availability) []Problem {
	resolved := h.Resolve(name)
	v := validator{Config: &resolved.Config}
	v.counts(rule)
	v.sizes()
	if level := LevelOf(name); level != DefaultLevel {
		v.companions(h.OwnFields(name), level)
	}
	v.set(Constraints, v.Constraints, NumReplicas, int(v.NumReplicas))
	v.set(VoterConstraints, v.VoterConstraints, NumVoters, v.Voters())
	v.prohibitions()
	v.voterConstraints()
	v.choices(LeasePreferences, v.LeasePreferences)
	v.choices(Residency, v.Residency)
	return v.problems
}

type validator struct {
	*Config
	problems []Problem
}

func (v *validator) refuse(fields Fields, message, hint string) {
	v.problems = append(v.problems, Problem{Message: message, Hint: hint, Fields: fields})
}

func (v *validator) counts(rule conformance.Availability) {
	const fragile = "A majority of two is two, so losing either would stop the range. Use 1, or 3 or more."
	switch {
	case v.NumReplicas < 1:
		v.refuse(Counts, "num_replicas must be at least 1", "")
	case v.NumVoters > v.NumReplicas:
		v.refuse(Counts, fmt.Sprintf("num_voters (%d) is more than num_replicas (%d)", v.NumVoters, v.NumReplicas),
			"Voters are replicas too: raise num_replicas or lower num_voters.")
	case rule != conformance.Majority:
	case v.NumVoters == 2:
		v.refuse(Counts, "num_voters must not be 2", fragile)
	case v.NumReplicas == 2 && v.NumVoters == 0:
		v.refuse(Counts, "num_replicas must not be 2 unless num_voters is set", fragile)
	}
}

func (v *validator) sizes() {
	switch {
	case v.RangeMinBytes < 0:
		v.refuse(rangeSizes, "range_min_bytes must not be negative", "")
	case v.RangeMaxBytes < minRangeMaxBytes:
		v.refuse(rangeSizes, fmt.Sprintf("range_max_bytes (%d) must be at least %d (64 MiB)", v.RangeMaxBytes, minRangeMaxBytes), "")
	case v.RangeMinBytes >= v.RangeMaxBytes:
		v.refuse(rangeSizes, fmt.Sprintf("range_min_bytes (%d) must be less than range_max_bytes (%d)", v.RangeMinBytes, v.RangeMaxBytes), "")
	}
	if v.GCTTL < 1 {
		v.refuse(GCTTL.Only(), "gc.ttlseconds must be at least 1", "")
	}
}

// companions checks the fields that must be set in one zone, so that a change to a parent cannot part them.
func (v *validator) companions(own Fields, level Level) {
	if own.Has(RangeMinBytes) != own.Has(RangeMaxBytes) {
		v.refuse(rangeSizes, "range_min_bytes and range_max_bytes must be set together", "COPY FROM PARENT keeps the other's present value.")
	}
	if own.Has(Constraints) && v.Constraints.Total() > 0 && !own.Has(NumReplicas) && level < IndexLevel {
		v.refuse(Constraints.Only(), "constraints with counts need num_replicas in the same zone", "Add num_replicas = COPY FROM PARENT, or a number.")
	}
	placed := own.Has(Constraints) || own.Has(NumVoters) && own.Has(VoterConstraints)
	if own.Has(LeasePreferences) && len(v.LeasePreferences.Entries()) > 0 && !placed {
		v.refuse(LeasePreferences.Only(), "lease_preferences need constraints, or num_voters and voter_constraints, in the same zone",
			"Add constraints = COPY FROM PARENT, or constraints = '[]'.")
	}
}

func (v *validator) set(f Field, set constraint.Set, limitField Field, limit int) {
	for _, term := range set.Terms() {
		v.consistent(f, term.Conjunction)
		if term.Count == 0 && len(set.Terms()) > 1 {
			v.refuse(f.Only(), fmt.Sprintf("%s: the count of %s must be at least 1", f, term.Conjunction), "")
		}
	}
	if total := set.Total(); total > limit {
		v.refuse(f.Only()|limitField.Only(), fmt.Sprintf("the counts in %s add up to %d, which is more than %s (%d)", f, total, limitField, limit),
			fmt.Sprintf("Each count takes replicas of its own: lower the counts or raise %s.", limitField))
	}
}

func (v *validator) prohibitions() {
	for _, term := range v.Constraints.Terms() {
		i := slices.IndexFunc(term.Conjunction, func(a constraint.Atom) bool { return a.Forbidden })
		if i >= 0 && term.Count != 0 && term.Count != int(v.NumReplicas) {
			v.refuse(Constraints.Only()|NumReplicas.Only(), fmt.Sprintf("constraints: %s is a prohibition, so its count must equal num_replicas (%d)", term.Conjunction[i], v.NumReplicas),
				"A list such as [-region=a] applies to every replica.")
		}
	}
}

func (v *validator) voterConstraints() {
	atoms := v.VoterConstraints.Atoms()
	if len(atoms) > 0 && v.NumVoters == 0 {
		v.refuse(VoterConstraints.Only(), "voter_constraints need num_voters", "Set num_voters as well.")
	}
	for _, atom := range atoms {
		prohibition := constraint.Atom{Forbidden: true, Key: atom.Key, Value: atom.Value}
		if atom.Forbidden {
			v.refuse(VoterConstraints.Only(), fmt.Sprintf("voter_constraints must not hold a prohibition (%s)", atom), "Put it in constraints.")
		} else if slices.Contains(v.Constraints.Atoms(), prohibition) {
			v.refuse(Constraints.Only()|VoterConstraints.Only(), fmt.Sprintf("voter_constraints require %s, which constraints forbid", atom.Subject()), "")
		}
	}
}

func (v *validator) choices(f Field, choices constraint.Choices) {
	for _, entry := range choices.Entries() {
		if len(entry) == 0 {
			v.refuse(f.Only(), fmt.Sprintf("%s must not have an empty entry", f), "")
		}
		v.consistent(f, entry)
	}
}

func (v *validator) consistent(f Field, all constraint.Conjunction) {
	switch a, b, found := all.Conflict(); {
	case !found:
	case a.Value == b.Value:
		v.refuse(f.Only(), fmt.Sprintf("%s: %s is both required and forbidden", f, a.Subject()), "")
	default:
		v.refuse(f.Only(), fmt.Sprintf("%s: no store can be in both %s and %s", f, a.Subject(), b.Subject()),
			"A store must meet everything in a list. Counts, as in {+region=a: 1, +region=b: 1}, spread replicas.")
	}
}
