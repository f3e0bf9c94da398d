package ledger

import (
	"slices"

	"github.com/plumbline-db/plumbline/catalog"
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
	last := a.observed
	a.observed = source.Scope.Narrow(fetched, &a.baseline)
	if !sameStored(a.scope, source.Scope) {
		if err := RequireNamed(a.newlyNamed(source.Scope), fetched); err != nil {
			return err
		}
		a.adopt(source.Scope)
	}
	a.trackPublications(last)
	a.settle(Ending{Resolution: Reverted})
	a.autoAccept(source.Settings.AutoAccept)
	return nil
}

// trackPublications keeps the baseline's entries current while a table stays published, so that neither a move from one
// declaration to another, with an overlap, nor a new column list is taken for a gap. last is the observation before.
func (a *account) trackPublications(last sources.Schema) {
	if a.baseline.Instance != a.observed.Instance {
		return
	}
	for i := range a.baseline.Tables {
		table := &a.baseline.Tables[i]
		observed := findTable(a.observed.Tables, table.TableName)
		if observed == nil || observed.ID != table.ID || len(observed.Publication.Entries) == 0 {
			continue
		}
		old, now := &table.Publication, observed.Publication
		before := findTable(last.Tables, table.TableName)
		relisted := old.ColumnList != now.ColumnList && (before == nil || continues(*old, before.Publication))
		if relisted || continues(*old, now) {
			old.Entries = now.Entries
		}
		// Entries that stay behind then show the gap, which a list that differs would excuse.
		old.ColumnList = now.ColumnList
	}
}

// continues reports whether nothing shows a gap between two states of a table's publication.
func continues(old, now sources.Publication) bool {
	return len(old.Entries) == 0 ||
		slices.ContainsFunc(old.Entries, func(entry string) bool { return slices.Contains(now.Entries, entry) })
}

// SetBaseline replaces a source's baseline with one that was kept elsewhere, less what has since left its scope. Until
// the next check it is also what was last observed.
func SetBaseline(tx *catalog.Txn, source *Source, baseline sources.Schema, role string) {
	a := open(tx, source.ID)
	a.baseline = source.Scope.Narrow(baseline, nil)
	a.observed, a.scope = a.baseline, source.Scope
	a.settle(Ending{Accepted, role})
}
