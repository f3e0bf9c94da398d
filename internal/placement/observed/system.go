// Package observed checks a provider's observation and packs it into sorted, immutable blocks that stay small at a
// million ranges.
package observed

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// A System is one observation, ready to be judged. Nothing in it changes after New returns.
type System struct {
	ObservedAt, ReconciledAt time.Time
	SelfHealing              bool
	Availability             conformance.Availability

	// Stores are the described ones by ID, then those that only ranges mention. Replicas refer to them by position.
	Stores []Store
	Ranges *Ranges
	// Names are the distinct objects, sorted.
	Names []conformance.Name
	// Extents say which object owns which keys. They are sorted and disjoint.
	Extents []Extent
	// Zones has no declared layer.
	Zones  zone.Hierarchy
	Bounds map[string]*zone.Bounds
	// Told is what the storage layer was told, sorted and disjoint.
	Told     []Told
	Warnings []string
}

// Told is a span config as the storage layer has it.
type Told struct {
	Span
	zone.Zone
}

// New checks o and packs it. An error names the entry at fault by its list and position.
func New(o *conformance.Observation) (*System, error) {
	s := &System{
		ObservedAt: o.ObservedAt, ReconciledAt: o.ReconciledAt,
		SelfHealing: o.SelfHealing, Availability: o.Availability, Warnings: o.Warnings,
	}
	if o.Availability < conformance.Majority || o.Availability > conformance.FixedLeader {
		return nil, fmt.Errorf("unknown availability rule %d", o.Availability)
	}
	stores, err := newStoreTable(o.Stores)
	if err != nil {
		return nil, err
	}
	if s.Ranges, err = packRanges(o.Ranges, stores); err != nil {
		return nil, err
	}
	s.Stores = stores.list
	if s.Names, s.Extents, err = flatten(o.Objects); err != nil {
		return nil, err
	}
	if s.Zones, err = parseZones(o.Zones); err != nil {
		return nil, err
	}
	if s.Bounds, err = parseBounds(o.Bounds); err != nil {
		return nil, err
	}
	if s.Told, err = parseTold(o.SpanConfigs); err != nil {
		return nil, err
	}
	return s, nil
}

// Described returns the stores as the provider gave them.
func (s *System) Described() []conformance.Store {
	var stores []conformance.Store
	for _, store := range s.Stores {
		if store.Described {
			stores = append(stores, store.Store)
		}
	}
	return stores
}

func parseZones(zones []conformance.Zone) (zone.Hierarchy, error) {
	h := zone.Hierarchy{Observed: make(zone.Layer, len(zones)), Implied: zone.Layer{}}
	var parser zone.Parser
	for i, z := range zones {
		name, err := normalize(z.Name)
		if err != nil {
			return h, fmt.Errorf("zones[%d]: %w", i, err)
		}
		entry, layer := &zone.Entry{Name: name, Origin: zone.Observed}, h.Observed
		if z.Implied {
			entry.Origin, layer = zone.Implied, h.Implied
		}
		if layer[name] != nil {
			return h, fmt.Errorf("zones[%d]: %s has a zone already", i, zone.QualifiedTarget(name))
		}
		if entry.Zone, err = parser.ParseObserved(z.Settings); err != nil {
			return h, fmt.Errorf("zones[%d] (%s): %w", i, zone.QualifiedTarget(name), err)
		}
		layer[name] = entry
	}
	return h, nil
}

func parseBounds(list []conformance.Bounds) (map[string]*zone.Bounds, error) {
	byTenant := make(map[string]*zone.Bounds, len(list))
	for i, b := range list {
		if b.Tenant == "" || b.Tenant == conformance.SystemTenant {
			return nil, fmt.Errorf("bounds[%d]: the system tenant takes no bounds; name another tenant", i)
		}
		if byTenant[b.Tenant] != nil {
			return nil, fmt.Errorf("bounds[%d]: tenant %q has bounds already", i, b.Tenant)
		}
		bounds, err := zone.ParseBounds(b.Settings)
		if err != nil {
			return nil, fmt.Errorf("bounds[%d]: %w", i, err)
		}
		byTenant[b.Tenant] = bounds
	}
	return byTenant, nil
}

func parseTold(configs []conformance.SpanConfig) ([]Told, error) {
	told := make([]Told, len(configs))
	var parser zone.Parser
	for i, c := range configs {
		z, err := parser.ParseObserved(c.Settings)
		told[i] = Told{Span: Span{Start: c.Start, End: c.End}, Zone: z.Over(zone.Zone{Config: zone.Default()})}
		if err = cmp.Or(err, told[i].check()); err != nil {
			return nil, fmt.Errorf("span_configs[%d]: %w", i, err)
		}
	}
	slices.SortFunc(told, func(a, b Told) int { return cmp.Compare(a.Start, b.Start) })
	for i := 1; i < len(told); i++ {
		if told[i-1].Overlaps(told[i].Span) {
			return nil, fmt.Errorf("span_configs: %s overlaps %s", told[i].Span, told[i-1].Span)
		}
	}
	return told, nil
}
