package zone

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/constraint"
)

// The bounds that the three constraint fields share.
const (
	Allowed  = "allowed"
	Fallback = "fallback"
)

// Bounds limit what a tenant's zones may ask for. The zero value limits nothing.
type Bounds struct {
	numbers [GCTTL + 1]*interval
	// restricted is set by either of allowed and fallback.
	restricted bool
	allowed    constraint.Conjunction
	fallback   constraint.Choices
	settings   conformance.Settings
}

// An interval includes both of its ends.
type interval struct{ low, high int64 }

func (i interval) String() string { return fmt.Sprintf("[%d, %d]", i.low, i.high) }

// clamp gives low when the ends are the wrong way round.
func (i interval) clamp(n int64) int64 { return max(i.low, min(n, i.high)) }

// ParseBounds reads bounds such as num_replicas = [3, 5] and allowed = [+region=lyon].
func ParseBounds(settings conformance.Settings) (*Bounds, error) {
	b := &Bounds{settings: conformance.Settings{}}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if err := CheckBoundName(name); err != nil {
			return nil, err
		}
		canonical, err := b.assign(name, settings[name])
		if err != nil {
			return nil, fmt.Errorf("invalid bound %s %q: %w", name, settings[name], err)
		}
		b.settings[name] = canonical
	}
	return b, nil
}

// BoundNames lists what can be bounded.
func BoundNames() []string { return slices.Concat(fieldNames[:GCTTL+1], []string{Allowed, Fallback}) }

// CheckBoundName refuses a name that is not among BoundNames.
func CheckBoundName(name string) error {
	if !slices.Contains(BoundNames(), name) {
		return fmt.Errorf("unknown bound %q; the bounds are %s", name, strings.Join(BoundNames(), ", "))
	}
	return nil
}

// Settings returns the bounds in their usual spelling. The result must not be changed.
func (b *Bounds) Settings() conformance.Settings { return b.settings }

func (b *Bounds) assign(name, text string) (canonical string, err error) {
	switch name {
	case Allowed:
		b.restricted = true
		b.allowed, err = constraint.ParseConjunction(text)
		return b.allowed.String(), err
	case Fallback:
		b.restricted = true
		b.fallback, err = constraint.ParseChoices(text)
		if err == nil && slices.ContainsFunc(b.fallback.Entries(), func(c constraint.Conjunction) bool { return len(c) == 0 }) {
			err = errors.New("an entry is empty")
		}
		return b.fallback.String(), err
	}
	f := Field(slices.Index(fieldNames[:], name))
	limits, err := parseInterval(f, text)
	b.numbers[f] = &limits
	return limits.String(), err
}

func parseInterval(f Field, text string) (i interval, err error) {
	inner, opened := strings.CutPrefix(strings.TrimSpace(text), "[")
	inner, closed := strings.CutSuffix(inner, "]")
	low, high, two := strings.Cut(inner, ",")
	if !opened || !closed || !two {
		return i, errors.New("expected the least and the greatest value, such as [3, 5]")
	}
	if i.low, err = parseNumber(f, low); err != nil {
		return i, err
	}
	if i.high, err = parseNumber(f, high); err == nil && f == NumReplicas && max(i.low, i.high) < 1 {
		err = errors.New("it must allow at least 1")
	}
	return i, err
}

// Oddities describes what is legal in b but hardly meant.
func (b *Bounds) Oddities() []string {
	var found []string
	for f, limits := range b.numbers {
		if limits != nil && limits.high < limits.low {
			found = append(found, fmt.Sprintf("the bound %s of %s ends before it starts, so it allows exactly %d", limits, Field(f), limits.low))
		}
	}
	for _, entry := range b.fallback.Entries() {
		if !b.permits(entry) {
			found = append(found, fmt.Sprintf("the fallback %s is not allowed, so a config clamped to it is still out of bounds", entry))
		}
	}
	return found
}

// Required returns the atoms that clamping can put into a config.
func (b *Bounds) Required() []constraint.Atom { return b.fallback.Atoms() }

// Over returns base, which may be nil, with the bounds that b sets replaced.
func (b *Bounds) Over(base *Bounds) *Bounds {
	if base == nil {
		return b
	}
	merged := *base
	merged.restricted = base.restricted || b.restricted
	merged.settings = maps.Clone(base.settings)
	maps.Copy(merged.settings, b.settings)
	for f, limits := range b.numbers {
		merged.numbers[f] = cmp.Or(limits, base.numbers[f])
	}
	if _, set := b.settings[Allowed]; set {
		merged.allowed = b.allowed
	}
	if _, set := b.settings[Fallback]; set {
		merged.fallback = b.fallback
	}
	return &merged
}
