package ledger

import (
	"slices"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/changekind"
	"github.com/plumbline-db/plumbline/sources"
)

// Observe records what a checker returned. A source's first observation becomes its baseline. It fails if
// something that the definition names has never been seen.
func Observe(tx *catalog.Txn, source *Source, fetched sources.Schema) error {
	a := open(tx, source.ID)
	if a.stored == nil {
		if err := RequireNamed(source.Scope, fetched); err != nil {
			return err
		}
		a.baseline, a.scope = source.Scope.Narrow(fetched, nil), source.Scope
	}
	a.followUpgrade(fetched)
	a.observed = source.Scope.Narrow(fetched, &a.baseline)
	if !sameStored(a.scope, source.Scope) {
		if err := RequireNamed(a.newlyNamed(source.Scope), fetched); err != nil {
			return err
		}
		a.adopt(source.Scope)
	}
	a.trackPublications()
	a.settle(Ending{Resolution: Reverted})
	a.autoAccept(source.Settings.AutoAccept)
	return nil
}

// newlyNamed returns the tables that an edit added by name. If the edit was not validated, nobody has looked for them yet.
func (a *account) newlyNamed(edited sources.Scope) sources.Scope {
	wasIncluded := a.scope.Matcher(a.observed.FoldsCase)
	return sources.Scope{Tables: slices.DeleteFunc(slices.Clone(edited.Tables), wasIncluded)}
}

// adopt takes into the baseline what only a wider scope has brought into view, since the upstream did not change.
func (a *account) adopt(wider sources.Scope) {
	wasIncluded := a.scope.Matcher(a.observed.FoldsCase)
	asBefore := sources.Scope{All: true, ExcludeColumns: a.scope.ExcludeColumns}.Narrow(a.observed, &a.baseline)
	changed := map[sources.TableName]bool{}
	for _, change := range sources.Compare(a.baseline, asBefore) {
		changed[change.Table] = change.Kind != changekind.TableAdded || wasIncluded(change.Table) || changed[change.Table]
	}
	take := map[sources.TableName]bool{}
	for _, change := range sources.Compare(a.baseline, a.observed) {
		take[change.Table] = !changed[change.Table]
	}
	a.baseline = sources.Accept(a.baseline, a.observed, func(name sources.TableName) bool { return take[name] })
	a.scope = wider
}

// trackPublications keeps the baseline's entries current while a table stays published, so that moving it from one
// declaration to another, with an overlap, is not taken for a gap.
func (a *account) trackPublications() {
	if a.baseline.Instance != a.observed.Instance {
		return
	}
	for i := range a.baseline.Tables {
		old := &a.baseline.Tables[i]
		now := findTable(a.observed.Tables, old.TableName)
		if now == nil {
			continue
		}
		overlaps := len(old.Publication.Entries) == 0 ||
			slices.ContainsFunc(old.Publication.Entries, func(entry string) bool { return slices.Contains(now.Publication.Entries, entry) })
		if overlaps && len(now.Publication.Entries) > 0 && old.ID == now.ID {
			old.Publication.Entries = now.Publication.Entries
		}
	}
}

// Redefine brings a baseline in line with an edited definition: what is no longer in scope leaves it, as do the tables
// of unwatch. What is newly in scope joins it at the next observation.
func Redefine(tx *catalog.Txn, old, source *Source, unwatch []sources.TableName, role string) {
	a := open(tx, source.ID)
	if a.stored == nil {
		return
	}
	if !old.SameScope(source) || len(unwatch) > 0 {
		was, is := old.Scope.Matcher(a.observed.FoldsCase), source.Scope.Matcher(a.observed.FoldsCase)
		a.keepOnly(source.Scope, func(name sources.TableName) bool {
			// A table that neither scope includes was renamed out of it, and is watched until it is dropped by name.
			return (is(name) || !was(name)) && !slices.Contains(unwatch, name)
		})
	}
	if !old.SameUpstream(source) {
		// They may be another publication's, and would then say nothing about gaps in this one.
		for _, schema := range []sources.Schema{a.baseline, a.observed} {
			for i := range schema.Tables {
				schema.Tables[i].Publication.Entries = nil
			}
		}
	}
	a.settle(Ending{Unwatched, role})
	a.autoAccept(source.Settings.AutoAccept)
}

func (a *account) keepOnly(scope sources.Scope, keep func(sources.TableName) bool) {
	kept := a.baseline
	kept.Tables = slices.DeleteFunc(slices.Clone(kept.Tables), func(t sources.Table) bool { return !keep(t.TableName) })
	a.baseline = scope.Narrow(kept, &kept)
	a.observed = scope.Narrow(a.observed, &a.baseline)
}

// SetBaseline replaces a source's baseline with one that was kept elsewhere, less what has since left its scope. Until
// the next check it is also what was last observed.
func SetBaseline(tx *catalog.Txn, source *Source, baseline sources.Schema, role string) {
	a := open(tx, source.ID)
	a.baseline = source.Scope.Narrow(baseline, nil)
	a.observed, a.scope = a.baseline, source.Scope
	a.settle(Ending{Accepted, role})
}
