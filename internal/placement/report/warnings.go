package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/constraint"
	"github.com/plumbline-db/plumbline/internal/placement/fit"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
)

// A Warning is something that is probably not meant, and that no verdict shows.
type Warning struct {
	// Name is the zone or the object concerned. It is zero for the topology as a whole.
	Name    conformance.Name
	Kind    WarningKind
	Message string
}

// A WarningKind sorts warnings.
type WarningKind string

// The kinds of warning.
const (
	InvalidZone         WarningKind = "invalid_zone"
	UnmatchedConstraint WarningKind = "unmatched_constraint"
	UnusedZone          WarningKind = "unused_zone"
	OddBounds           WarningKind = "odd_bounds"
	NoRanges            WarningKind = "no_ranges"
	Observation         WarningKind = "observation"
)

type warner struct {
	*translator
	found     []Warning
	mentioned map[constraint.Atom]bool
}

func (t *translator) warnings(objects []*Object) []Warning {
	w := warner{translator: t, mentioned: map[constraint.Atom]bool{}}
	for _, message := range t.sys.Warnings {
		w.add(conformance.Name{}, Observation, message)
	}
	if t.sys.Ranges.Len() == 0 {
		w.add(conformance.Name{}, NoRanges, "the topology has no ranges, so nothing was judged")
	}
	for name, entry := range t.zones.Declared {
		w.checkZone(name, entry)
	}
	for name, entry := range t.zones.Observed {
		if declared := t.zones.Declared[name]; declared != nil {
			w.checkAtoms(entry, entry.Set&^declared.Set)
		} else {
			w.checkZone(name, entry)
		}
	}
	for tenant, bounds := range t.bounds {
		w.checkBounds(conformance.Name{Tenant: tenant}, bounds)
	}
	for _, o := range objects {
		if o.Ranges == 0 {
			w.add(o.Name, NoRanges, NoRangesMessage)
		}
	}
	slices.SortFunc(w.found, func(a, b Warning) int {
		return cmp.Or(zone.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(w.found)
}

// NoRangesMessage is why an object without ranges has an unknown outlook.
const NoRangesMessage = "no observed range holds its keys, so nothing is known of where they are"

func (w *warner) add(name conformance.Name, kind WarningKind, message string) {
	w.found = append(w.found, Warning{Name: name, Kind: kind, Message: message})
}

func (w *warner) checkZone(name conformance.Name, entry *zone.Entry) {
	for _, problem := range w.zones.Problems(name, w.sys.Availability) {
		w.add(name, InvalidZone, problem.Message)
	}
	w.checkAtoms(entry, entry.Set)
	if !w.sys.Has(name) && name != (conformance.Name{Tenant: conformance.SystemTenant}) {
		w.add(name, UnusedZone, fmt.Sprintf("the %s zone of %s applies to no observed object", entry.Origin, zone.QualifiedTarget(name)))
	}
}

func (w *warner) checkAtoms(entry *zone.Entry, fields zone.Fields) {
	for f := range fields.All() {
		for _, atom := range entry.Atoms(f) {
			if !w.isMentioned(atom) {
				w.add(entry.Name, UnmatchedConstraint, Unmatched(f.String(), atom))
			}
		}
	}
}

func (w *warner) checkBounds(name conformance.Name, bounds *zone.Bounds) {
	for _, oddity := range bounds.Oddities() {
		w.add(name, OddBounds, oddity)
	}
	for _, atom := range bounds.Required() {
		if !w.isMentioned(atom) {
			w.add(name, UnmatchedConstraint, Unmatched(zone.Fallback, atom))
		}
	}
	if !w.sys.Has(name) {
		w.add(name, OddBounds, fmt.Sprintf("tenant %q has bounds, but no observed object", name.Tenant))
	}
}

func (w *warner) isMentioned(atom constraint.Atom) bool {
	mentioned, known := w.mentioned[atom]
	if !known {
		mentioned = fit.Mentioned(w.sys.Stores, atom) == fit.Yes
		w.mentioned[atom] = mentioned
	}
	return mentioned
}

// Unmatched says that an atom in some field names what no store has.
func Unmatched(field string, atom constraint.Atom) string {
	if atom.Forbidden {
		return fmt.Sprintf("%s: %s matches no store, so it forbids nothing", field, atom)
	}
	return fmt.Sprintf("%s: %s matches no store", field, atom)
}
