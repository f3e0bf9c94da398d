package ledger

import (
	"slices"

	"github.com/plumbline-db/plumbline/sources"
)

// followUpgrade moves the baseline to a new instance that is the old one upgraded in place: it has another release, and
// the same IDs. A restore of a dump numbers things anew, and stays an upstream_replaced.
func (a *account) followUpgrade(fetched sources.Schema) {
	last := a.observed
	upgraded := last.Instance != fetched.Instance && last.Release != fetched.Release && last.Instance == a.baseline.Instance
	if !upgraded || !keepsIDs(last.Tables, fetched.Tables) {
		return
	}
	a.baseline.Instance, a.baseline.Release = fetched.Instance, fetched.Release
	for i := range a.baseline.Tables {
		// Entries are made again by an upgrade. A gap that was seen before it must stay one.
		table := &a.baseline.Tables[i]
		if seen := findTable(last.Tables, table.TableName); seen == nil || slices.Equal(seen.Publication.Entries, table.Publication.Entries) {
			table.Publication.Entries = nil
		}
	}
}

// keepsIDs reports whether some tables have survived, and all with their IDs and their columns'. old is in order of name.
func keepsIDs(old, now []sources.Table) (some bool) {
	for _, table := range now {
		before := findTable(old, table.TableName)
		if before == nil {
			continue
		}
		renumbered := func(c sources.Column) bool {
			return slices.ContainsFunc(before.Columns, func(b sources.Column) bool { return b.Name == c.Name && b.ID != c.ID })
		}
		if table.ID != before.ID || slices.ContainsFunc(table.Columns, renumbered) {
			return false
		}
		some = true
	}
	return some
}

// findTable searches tables that are in order of name.
func findTable(tables []sources.Table, name sources.TableName) *sources.Table {
	i, found := slices.BinarySearchFunc(tables, name, func(t sources.Table, name sources.TableName) int { return t.Compare(name) })
	if !found {
		return nil
	}
	return &tables[i]
}
