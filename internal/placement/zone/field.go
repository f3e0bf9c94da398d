// Package zone holds zone configurations: their fields, what makes one valid, how they inherit, and how a tenant's
// bounds clamp the result.
package zone

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A Field is one setting of a zone.
type Field uint8

// The fields, in the order in which bounds clamp them.
const (
	RangeMinBytes Field = iota
	RangeMaxBytes
	NumVoters
	NumReplicas
	GCTTL
	Constraints
	VoterConstraints
	LeasePreferences
	GlobalReads
	Residency

	// FieldCount is the number of fields.
	FieldCount
)

var fieldNames = [FieldCount]string{
	"range_min_bytes", "range_max_bytes", "num_voters", "num_replicas", "gc.ttlseconds",
	"constraints", "voter_constraints", "lease_preferences", "global_reads", "residency",
}

func (f Field) String() string { return fieldNames[f] }

// IsNumber reports whether the field holds a whole number.
func (f Field) IsNumber() bool { return f <= GCTTL }

// ParseField finds a field by its name.
func ParseField(name string) (Field, error) {
	if i := slices.Index(fieldNames[:], name); i >= 0 {
		return Field(i), nil
	}
	return 0, fmt.Errorf("unknown zone field %q; the fields are %s", name, AllFields)
}

// Fields is a set of fields.
type Fields uint16

const (
	// AllFields holds every field.
	AllFields Fields = 1<<FieldCount - 1
	// Counts are the fields that say how many replicas there are.
	Counts Fields = 1<<NumReplicas | 1<<NumVoters
	// Native are the fields that an observed system can know about.
	Native = AllFields &^ (1 << Residency)
	// Placement are the native fields that say where replicas and leases go.
	Placement = Counts | 1<<Constraints | 1<<VoterConstraints | 1<<LeasePreferences
)

// Only returns the set that holds f alone.
func (f Field) Only() Fields { return 1 << f }

// Has reports whether f is in the set.
func (s Fields) Has(f Field) bool { return s&f.Only() != 0 }

// All yields the fields of the set in order.
func (s Fields) All() iter.Seq[Field] {
	return func(yield func(Field) bool) {
		for f := range FieldCount {
			if s.Has(f) && !yield(f) {
				return
			}
		}
	}
}

func (s Fields) String() string {
	var names []string
	for f := range s.All() {
		names = append(names, f.String())
	}
	return strings.Join(names, ", ")
}
