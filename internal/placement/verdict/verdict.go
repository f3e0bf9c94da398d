// Package verdict is the reporter: a pure function from one observed system and the configs of its spans to what is
// wrong with each range, and whether waiting will fix it. It knows no schema.
package verdict

import (
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// A Policy is what is asked of some keys. Spans that ask the same should share one, since work is done once for each.
type Policy struct {
	// Configs are what ranges are judged against, by Variant.
	Configs [VariantCount]zone.Config
	// Excesses are the requested fields that are out of bounds.
	Excesses []zone.Excess
	// Goal is what the system itself works toward, knowing nothing that is declared only here.
	Goal zone.Config
}

// A Span is a run of keys under one Policy.
type Span struct {
	observed.Span
	Policy *Policy
	// Stale are the parts for which the storage layer holds another config than the system's zones give, in order.
	Stale []Stale
}

// Stale is a span whose config has not reached the storage layer.
type Stale struct {
	observed.Span
	Fields      zone.Fields
	Zoned, Told *zone.Config
}

// A Verdict is one thing that is wrong with the part of one range that lies in one span.
type Verdict struct {
	// Range and Span are positions in the system's ranges and the result's spans.
	Range, Span uint32
	Variant     Variant
	Kind        Kind
	Reason      Reason
}

// A Variant is one of the two configs against which every range is judged.
type Variant uint8

// The variants.
const (
	Requested Variant = iota // bounds ignored
	Bounded                  // clamped by the tenant's bounds
	VariantCount
)

func (v Variant) String() string { return variantNames[v] }

var variantNames = [VariantCount]string{"requested", "bounded"}

// A Kind is a way in which a range can be wrong. The kinds are independent of each other.
type Kind uint8

// The kinds.
const (
	Unavailable Kind = iota
	UnderReplicated
	OverReplicated
	Constraints
	VoterConstraints
	LeasePreferences
	Residency
	NeedsSplit
	NotReconciled
	UnknownStore
	KindCount
)

func (k Kind) String() string { return kindNames[k] }

var kindNames = [KindCount]string{
	"unavailable", "under_replicated", "over_replicated", "constraints", "voter_constraints", "lease_preferences",
	"residency", "needs_split", "not_reconciled", "unknown_store",
}

// violatedFields are the fields that each kind breaks.
var violatedFields = [KindCount]zone.Fields{
	UnderReplicated: zone.Counts, OverReplicated: zone.Counts, Constraints: zone.Constraints.Only(),
	VoterConstraints: zone.VoterConstraints.Only(), LeasePreferences: zone.LeasePreferences.Only(), Residency: zone.Residency.Only(),
}

// Kinds is a set of kinds.
type Kinds uint16

// Has reports whether k is in the set.
func (s Kinds) Has(k Kind) bool { return s&(1<<k) != 0 }

// Add puts k into the set.
func (s *Kinds) Add(k Kind) { *s |= 1 << k }

func (s *Kinds) addIf(k Kind, condition bool) {
	if condition {
		s.Add(k)
	}
}

// An Outlook says whether waiting will fix a violation. A greater one is worse.
type Outlook uint8

// The outlooks.
const (
	OK Outlook = iota
	Wait
	Manual
	Unknown
	Blocked
	Never
)

func (o Outlook) String() string { return outlookNames[o] }

var outlookNames = [...]string{"ok", "wait", "manual", "unknown", "blocked", "never"}

// A Reason is the ground for an Outlook.
type Reason uint8

// The reasons.
const (
	StoreUnknown  Reason = iota // too little is known of a store of this range
	FleetUnknown                // too little is known of stores that a placement would need
	SearchGaveUp                // the search for a placement ran out of budget
	Contradictory               // no stores could meet the config
	Outgrown                    // these stores cannot meet the config
	Clamped                     // bounds replace the violated field
	NoQuorum                    // the range cannot change its members
	NeedsDeadNode               // only a placement with a dead node would do
	DeclaredHere                // the system does not know the violated field's value
	NoRepair                    // the system does not move replicas
	CountedTwice                // the system lets one replica meet two counts
	Repairable                  // a placement exists, and the system looks for one
	ReasonCount
)

var outlooks = [ReasonCount]Outlook{
	StoreUnknown: Unknown, FleetUnknown: Unknown, SearchGaveUp: Unknown,
	Contradictory: Never, Outgrown: Never, Clamped: Never,
	NoQuorum: Blocked, NeedsDeadNode: Blocked,
	DeclaredHere: Manual, NoRepair: Manual, CountedTwice: Manual,
	Repairable: Wait,
}

var causes = [ReasonCount]string{Contradictory: "config", Outgrown: "fleet", Clamped: "bounds"}

// Outlook returns what the reason means for someone who waits.
func (r Reason) Outlook() Outlook { return outlooks[r] }

// Cause names what must change when the outlook is Never, and is otherwise empty.
func (r Reason) Cause() string { return causes[r] }
