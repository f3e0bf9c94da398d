package zone

import (
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/placement/constraint"
)

// A Config has a value for every field.
type Config struct {
	RangeMinBytes, RangeMaxBytes int64
	// NumVoters is 0 when every replica votes.
	NumVoters, NumReplicas        int64
	GCTTL                         int64
	Constraints, VoterConstraints constraint.Set
	LeasePreferences              constraint.Choices
	GlobalReads                   bool
	Residency                     constraint.Choices
}

// Default returns the values of the fields that no zone sets.
func Default() Config {
	return Config{RangeMinBytes: 128 << 20, RangeMaxBytes: 512 << 20, NumReplicas: 3, GCTTL: 14400}
}

// Voters is how many voters are wanted. Bounds and inheritance can make it more than NumReplicas.
func (c *Config) Voters() int {
	if c.NumVoters == 0 {
		return int(c.NumReplicas)
	}
	return int(c.NumVoters)
}

// NonVoters is how many non-voters are wanted.
func (c *Config) NonVoters() int { return max(int(c.NumReplicas)-c.Voters(), 0) }

// Number returns the value of a field for which IsNumber holds.
func (c *Config) Number(f Field) int64 { return *c.number(f) }

func (c *Config) number(f Field) *int64 {
	return [...]*int64{&c.RangeMinBytes, &c.RangeMaxBytes, &c.NumVoters, &c.NumReplicas, &c.GCTTL}[f]
}

// Text returns a field's value as it is written in SQL, without quotes.
func (c *Config) Text(f Field) string {
	switch f {
	case Constraints:
		return c.Constraints.String()
	case VoterConstraints:
		return c.VoterConstraints.String()
	case LeasePreferences:
		return c.LeasePreferences.String()
	case Residency:
		return c.Residency.String()
	case GlobalReads:
		return strconv.FormatBool(c.GlobalReads)
	default:
		return strconv.FormatInt(c.Number(f), 10)
	}
}

// Describe spells out some fields: "num_replicas = 5, constraints = [+region=oslo]".
func (c *Config) Describe(fields Fields) string {
	var parts []string
	for f := range fields.All() {
		value := c.Text(f)
		if f == NumVoters && c.NumVoters == 0 {
			value = "all"
		}
		parts = append(parts, f.String()+" = "+value)
	}
	return strings.Join(parts, ", ")
}

// Atoms returns the atoms that a field mentions.
func (c *Config) Atoms(f Field) []constraint.Atom {
	switch f {
	case Constraints:
		return c.Constraints.Atoms()
	case VoterConstraints:
		return c.VoterConstraints.Atoms()
	case LeasePreferences:
		return c.LeasePreferences.Atoms()
	case Residency:
		return c.Residency.Atoms()
	default:
		return nil
	}
}

func (c *Config) copyField(f Field, from *Config) {
	switch f {
	case Constraints:
		c.Constraints = from.Constraints
	case VoterConstraints:
		c.VoterConstraints = from.VoterConstraints
	case LeasePreferences:
		c.LeasePreferences = from.LeasePreferences
	case Residency:
		c.Residency = from.Residency
	case GlobalReads:
		c.GlobalReads = from.GlobalReads
	default:
		*c.number(f) = from.Number(f)
	}
}

// A Key is a comparable form of a Config.
type Key struct {
	numbers     [5]int64
	lists       [4]string
	globalReads bool
}

// Key is equal for configs that differ only in the order of their constraints.
func (c *Config) Key() Key {
	return Key{
		numbers:     [...]int64{c.RangeMinBytes, c.RangeMaxBytes, c.NumVoters, c.NumReplicas, c.GCTTL},
		lists:       [...]string{c.Constraints.Key(), c.VoterConstraints.Key(), c.LeasePreferences.Key(), c.Residency.Key()},
		globalReads: c.GlobalReads,
	}
}

// PlacementKey is equal for configs that ask for the same placement.
func (c *Config) PlacementKey() Key {
	key := c.Key()
	key.numbers, key.globalReads = [5]int64{int64(c.Voters()), c.NumReplicas}, false
	return key
}

// Diff returns the fields in which two configs ask for different things. An unset num_voters is no different from one
// that equals num_replicas.
func (c *Config) Diff(other *Config) Fields {
	var diff Fields
	for f, differs := range [FieldCount]bool{
		RangeMinBytes:    c.RangeMinBytes != other.RangeMinBytes,
		RangeMaxBytes:    c.RangeMaxBytes != other.RangeMaxBytes,
		NumVoters:        c.NumVoters != other.NumVoters && c.Voters() != other.Voters(),
		NumReplicas:      c.NumReplicas != other.NumReplicas,
		GCTTL:            c.GCTTL != other.GCTTL,
		Constraints:      c.Constraints.Key() != other.Constraints.Key(),
		VoterConstraints: c.VoterConstraints.Key() != other.VoterConstraints.Key(),
		LeasePreferences: c.LeasePreferences.Key() != other.LeasePreferences.Key(),
		GlobalReads:      c.GlobalReads != other.GlobalReads,
		Residency:        c.Residency.Key() != other.Residency.Key(),
	} {
		if differs {
			diff |= Field(f).Only()
		}
	}
	return diff
}
