package verdict

import (
	"github.com/plumbline-db/plumbline/internal/placement/fit"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// reason returns the first reason that holds.
func (j *judge) reason(t *trial, kind Kind) Reason {
	if t.found.Has(UnknownStore) {
		return StoreUnknown
	}
	rule := t.policy.rules[t.variant]
	switch feasibility := rule.prospect(j.fleet, kind).Feasibility; {
	case feasibility == fit.Contradictory:
		return Contradictory
	case feasibility == fit.Outgrown:
		return Outgrown
	case t.variant == Requested && t.clampedAway(kind):
		return Clamped
	case feasibility == fit.Undescribed:
		return FleetUnknown
	case feasibility == fit.Undecided:
		return SearchGaveUp
	case !t.available:
		return NoQuorum
	case feasibility == fit.NeedsDead:
		return NeedsDeadNode
	case t.unknownToSystem(kind):
		return DeclaredHere
	case !j.System.SelfHealing:
		return NoRepair
	case kind == Constraints:
		return rule.onCopies.incentive(t.replicas)
	case kind == VoterConstraints:
		return rule.onVoters.incentive(t.replicas)
	}
	return Repairable
}

// incentive says whether the system sees that the demands are not met. It checks each count by itself.
func (d *demands) incentive(replicas []observed.Replica) Reason {
	switch {
	case !d.metSeparately(replicas, fit.Maybe):
		return Repairable
	case d.metSeparately(replicas, fit.Yes):
		return CountedTwice
	}
	return StoreUnknown
}

// clampedAway reports whether bounds replace what the violation is about.
func (t *trial) clampedAway(kind Kind) bool {
	if kind == NeedsSplit {
		return t.splitFields(Bounded) == 0
	}
	return t.policy.clamped&violatedFields[kind] != 0
}

// unknownToSystem reports whether the system works toward something else than what is violated. A value that is
// declared here and equals the system's own is known to it.
func (t *trial) unknownToSystem(kind Kind) bool {
	if kind == NeedsSplit {
		return t.policy.Goal.Diff(&t.leading.Goal)&zone.Native == 0
	}
	return t.policy.foreign[t.variant]&violatedFields[kind] != 0
}
