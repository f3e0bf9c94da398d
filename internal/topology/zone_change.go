package topology

import (
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/fit"
	"github.com/plumbline-db/plumbline/internal/placement/report"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func (z *zoneChange) apply(e *edit) (changed bool, err error) {
	if zone.LevelOf(z.typed) == zone.DefaultLevel && (z.discard || z.copied != 0) {
		return false, sqlerr.New(sqlerr.InvalidParameterValue, "RANGE default has no parent, so it cannot be discarded or copy from one").
			WithHint("CONFIGURE ZONE USING DEFAULT removes what is declared for it.")
	}
	if (z.discard || z.reset) && e.Pending[z.typed] != nil {
		delete(e.Pending, z.typed)
		return true, nil
	}
	name, layer, err := e.locate(z.typed)
	switch {
	case err != nil:
		return false, err
	case z.discard || z.reset:
		return e.discard(name), nil
	}
	entry, before := &zone.Entry{Name: name, Zone: z.given}, layer[name]
	if before != nil {
		entry.Zone = z.given.Over(before.Zone)
	}
	if e.sys == nil && z.copied&^entry.Set != 0 {
		// Without the parent's values only a field that was copied before can stay as it is.
		return false, e.unobserved
	}
	// An --init file must keep working when a change to a parent has since made its zone invalid.
	repeated := e.Offline && before != nil && maps.Equal(before.Settings(), entry.Settings()) && z.copied&^before.Set == 0
	if e.sys != nil && !repeated {
		if err := z.complete(e, entry); err != nil {
			return false, err
		}
	}
	layer[name] = entry
	return before == nil || !maps.Equal(before.Settings(), entry.Settings()), nil
}

// locate completes a typed name, and returns the layer in which its zone belongs. A zone that is declared already can
// be named even if its object is gone, so that it can be discarded and an --init file keeps working.
func (e *edit) locate(typed conformance.Name) (conformance.Name, zone.Layer, error) {
	var names []conformance.Name
	if e.sys != nil {
		names = zone.Complete(typed, e.sys.Levels())
	}
	if len(names) == 0 {
		names = slices.DeleteFunc(zone.Complete(typed, maps.Keys(e.Zones)), func(n conformance.Name) bool { return e.Zones[n] == nil })
	}
	switch {
	case len(names) == 1:
		return names[0], e.Zones, nil
	case len(names) > 1:
		return typed, nil, ambiguous(typed, names)
	case e.sys != nil && typed == conformance.Name{Tenant: conformance.SystemTenant}:
		return typed, e.Zones, nil
	case e.Offline && (e.sys == nil || e.Pending[typed] != nil):
		return typed, e.Pending, nil
	case e.sys == nil:
		return typed, nil, e.unobserved
	}
	return typed, nil, e.missing(typed)
}

func (e *edit) missing(typed conformance.Name) error {
	code, hint := sqlerr.UndefinedObject, "conformance.objects lists what the last report found. REFRESH TOPOLOGY looks again."
	if zone.LevelOf(typed) == zone.TableLevel {
		code = sqlerr.UndefinedTable
	}
	if typed.Schema != "" {
		hint += ` A name with dots in it is one quoted identifier, as in "shop.orders".`
	}
	return sqlerr.New(code, "%s does not exist in topology %q", zone.QualifiedTarget(typed), e.topology).WithHint("%s", hint)
}

func ambiguous(typed conformance.Name, names []conformance.Name) error {
	const most = 20
	var candidates []string
	for _, name := range names[:min(most, len(names))] {
		candidates = append(candidates, zone.Target(name)+" FOR TENANT "+zone.Quote(name.Tenant))
	}
	if len(names) > most {
		candidates = append(candidates, "...")
	}
	return sqlerr.New(sqlerr.AmbiguousAlias, "%s is ambiguous: it fits %s", zone.QualifiedTarget(typed), strings.Join(candidates, ", ")).
		WithHint("Write more of the name, or add FOR TENANT.")
}

func (e *edit) discard(name conformance.Name) (changed bool) {
	changed = e.Zones[name] != nil
	delete(e.Zones, name)
	if e.sys != nil && e.sys.Zones.Observed[name] != nil {
		e.Noticef("the system's own zone of %s still applies", zone.QualifiedTarget(name))
	} else if !changed {
		e.Noticef("no zone is declared for %s, skipping", zone.QualifiedTarget(name))
	}
	return changed
}

// complete copies from the parent, and refuses the zone if it is invalid. What was wrong before, with fields that the
// statement does not set, is not its fault.
func (z *zoneChange) complete(e *edit, entry *zone.Entry) error {
	zones := e.sys.Zones
	zones.Declared = e.Zones
	parentName, _ := zone.Parent(entry.Name)
	parent, before := zones.Resolve(parentName), zones.Resolve(entry.Name)
	for f := range z.copied.All() {
		entry.Freeze(f, &parent.Config)
	}
	known := zones.Problems(entry.Name, e.sys.Availability)
	zones.Declared = maps.Clone(e.Zones)
	zones.Declared[entry.Name] = entry
	for _, problem := range zones.Problems(entry.Name, e.sys.Availability) {
		if problem.Fields&(z.given.Set|z.copied) != 0 || !slices.Contains(known, problem) {
			return sqlerr.New(sqlerr.InvalidParameterValue, "invalid zone for %s: %s", zone.QualifiedTarget(entry.Name), problem.Message).
				WithHint("%s", problem.Hint)
		}
	}
	return z.checkAtoms(e, entry.Name, &before.Config)
}

// checkAtoms refuses a new requirement that no store meets. A prohibition or a residency may name a place that the
// system has not reached, and gets a warning; but other tenants than the system's may not forbid what does not exist.
func (z *zoneChange) checkAtoms(e *edit, name conformance.Name, before *zone.Config) error {
	for f := range z.given.Set.All() {
		for _, atom := range z.given.Atoms(f) {
			mentioned := fit.Mentioned(e.sys.Stores, atom)
			tolerated := f == zone.Residency || atom.Forbidden && name.Tenant == conformance.SystemTenant || slices.Contains(before.Atoms(f), atom)
			switch {
			case mentioned == fit.No && !tolerated:
				return sqlerr.New(sqlerr.InvalidParameterValue, "invalid zone for %s: %s: %s matches no store", zone.QualifiedTarget(name), f, atom).
					WithHint("conformance.stores lists the localities and attributes. They are case-sensitive.")
			case mentioned != fit.Yes:
				e.warn("%s", report.Unmatched(f.String(), atom))
			}
		}
	}
	return nil
}
