package zone

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/constraint"
)

// A Zone has values for the fields in Set. The others are inherited.
type Zone struct {
	Config
	Set Fields
}

// A Parser reads zones' settings. It checks their syntax alone: see Problems. Thousands of zones tend to repeat a few
// values, so it reads each only once. The zero value is ready for use.
type Parser struct {
	values [FieldCount]map[string]*Zone
}

// Parse is the inverse of Settings.
func (p *Parser) Parse(settings conformance.Settings) (Zone, error) {
	var z Zone
	known := 0
	for f := range FieldCount {
		text, ok := settings[f.String()]
		if !ok {
			continue
		}
		value, err := p.value(f, text)
		if err != nil {
			return Zone{}, err
		}
		z.Freeze(f, &value.Config)
		known++
	}
	if known < len(settings) {
		for _, name := range slices.Sorted(maps.Keys(settings)) {
			if _, err := ParseField(name); err != nil {
				return Zone{}, err
			}
		}
	}
	return z, nil
}

// ParseObserved is Parse for what a system reports, where a count of 0 stands for one that is not set.
func (p *Parser) ParseObserved(settings conformance.Settings) (Zone, error) {
	z, err := p.Parse(settings)
	for f := range Counts.All() {
		if z.Number(f) == 0 {
			z.Set &^= f.Only()
		}
	}
	return z, err
}

func (p *Parser) value(f Field, text string) (*Zone, error) {
	if z := p.values[f][text]; z != nil {
		return z, nil
	}
	z := &Zone{}
	if err := z.Assign(f, text); err != nil {
		return nil, err
	}
	if p.values[f] == nil {
		p.values[f] = map[string]*Zone{}
	}
	p.values[f][text] = z
	return z, nil
}

// Assign sets one field from its text.
func (z *Zone) Assign(f Field, text string) error {
	var err error
	switch f {
	case Constraints:
		z.Constraints, err = constraint.ParseSet(text)
	case VoterConstraints:
		z.VoterConstraints, err = constraint.ParseSet(text)
	case LeasePreferences:
		z.LeasePreferences, err = constraint.ParseChoices(text)
	case Residency:
		z.Residency, err = constraint.ParseChoices(text)
	case GlobalReads:
		z.GlobalReads, err = parseBool(text)
	default:
		*z.number(f), err = parseNumber(f, text)
	}
	if err != nil {
		return fmt.Errorf("invalid %s %q: %w", f, text, err)
	}
	z.Set |= f.Only()
	return nil
}

// AssignTyped is Assign for what a user types, in which no count may be 0.
func (z *Zone) AssignTyped(f Field, text string) error {
	if err := z.Assign(f, text); err != nil {
		return err
	}
	if Counts.Has(f) && z.Number(f) == 0 {
		return fmt.Errorf("%s must be at least 1", f)
	}
	set := map[Field]constraint.Set{Constraints: z.Constraints, VoterConstraints: z.VoterConstraints}[f]
	if strings.Contains(text, "{") && len(set.Universal()) > 0 {
		return fmt.Errorf("%s: the count of %s must be at least 1", f, set.Universal())
	}
	return nil
}

// Freeze sets one field to the value that it has in from.
func (z *Zone) Freeze(f Field, from *Config) {
	z.copyField(f, from)
	z.Set |= f.Only()
}

// Over returns base with the fields that z sets replaced.
func (z *Zone) Over(base Zone) Zone {
	for f := range z.Set.All() {
		base.Freeze(f, &z.Config)
	}
	return base
}

// Settings spells out the fields that z sets.
func (z *Zone) Settings() conformance.Settings {
	settings := conformance.Settings{}
	for f := range z.Set.All() {
		settings[f.String()] = z.Text(f)
	}
	return settings
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "on":
		return true, nil
	case "false", "off":
		return false, nil
	}
	return false, errors.New("expected true or false")
}

func parseNumber(f Field, text string) (int64, error) {
	bits := 32
	if f == RangeMinBytes || f == RangeMaxBytes {
		bits = 64
	}
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, bits)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, errors.New("the number is out of range")
	case err != nil:
		return 0, errors.New("expected a whole number")
	case n < 0 && Counts.Has(f):
		return 0, errors.New("it must be at least 1")
	}
	return n, nil
}
