package ledger

import (
	"cmp"
	"slices"

	"github.com/plumbline-db/plumbline/internal/changekind"
	"github.com/plumbline-db/plumbline/sources"
)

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
	standing := sources.Compare(a.baseline, asBefore)
	for _, change := range standing {
		changed[change.Table] = change.Kind != changekind.TableAdded || wasIncluded(change.Table) || changed[change.Table]
	}
	take := map[sources.TableName]bool{}
	for _, change := range sources.Compare(a.baseline, a.observed) {
		take[change.Table] = !changed[change.Table]
	}
	a.baseline = sources.Accept(a.baseline, a.observed, func(name sources.TableName) bool { return take[name] })
	a.adoptColumns(asBefore, standing)
	for i, table := range a.baseline.Tables {
		if now := findTable(a.observed.Tables, table.TableName); now != nil {
			a.baseline.Tables[i].Sole = now.Sole
		}
	}
	a.scope = wider
}

// adoptColumns is for the tables that cannot be taken whole, because they have changes. asBefore is the observation
// without the columns that have come into view, and standing is how that differs from the baseline.
func (a *account) adoptColumns(asBefore sources.Schema, standing []sources.Change) {
	byTable := map[sources.TableName][]sources.Change{}
	for _, change := range standing {
		byTable[change.Table] = append(byTable[change.Table], change)
	}
	for name, changes := range byTable {
		old := findTable(a.baseline.Tables, name)
		if old == nil {
			continue
		}
		w := widening{old: old, now: findTable(a.observed.Tables, name), formerly: map[string]string{}}
		for _, change := range changes {
			switch change.Kind {
			case changekind.ColumnRenamed:
				w.formerly[change.New] = change.Old
			case changekind.TableRenamed:
				w.now = &a.observed.Tables[slices.IndexFunc(a.observed.Tables, func(t sources.Table) bool { return t.ID == old.ID })]
			}
		}
		if w.now != nil {
			w.idsHold = a.baseline.Instance == a.observed.Instance && old.ID == w.now.ID
			w.apply(findTable(asBefore.Tables, w.now.TableName))
		}
	}
}

// A widening adds to a table of the baseline the columns of now that were excluded, and the keys that rest on them.
type widening struct {
	old, now *sources.Table
	idsHold  bool
	// formerly has the baseline's names of the columns that were renamed.
	formerly map[string]string
}

// apply takes now as the narrower scope shows it. It writes to none of old's arrays, which readers share.
func (w widening) apply(narrow *sources.Table) {
	adopted := map[string]bool{}
	for j, column := range w.now.Columns {
		if !w.idsHold {
			column.ID = ""
		}
		same := func(c sources.Column) bool { return c.Name == column.Name || c.ID != "" && c.ID == column.ID }
		if !slices.ContainsFunc(narrow.Columns, same) && !slices.ContainsFunc(w.old.Columns, same) {
			adopted[column.Name] = true
			w.old.Columns = slices.Insert(slices.Clone(w.old.Columns), w.place(j), column)
		}
	}
	for _, key := range w.now.Keys {
		if columns, known := w.inBaseline(key.Columns); known && slices.ContainsFunc(key.Columns, func(c string) bool { return adopted[c] }) {
			w.old.Keys = append(slices.Clip(w.old.Keys), sources.Key{Primary: key.Primary, Columns: columns})
		}
	}
	for _, column := range w.now.ReplicaIdentity.Columns {
		if identity := &w.old.ReplicaIdentity; adopted[column] && identity.Mode == w.now.ReplicaIdentity.Mode {
			identity.Columns = append(slices.Clip(identity.Columns), column)
		}
	}
}

// place returns where now's column j belongs in the baseline: between its neighbours, and as near to j as that allows.
func (w widening) place(j int) int {
	least, most := 0, len(w.old.Columns)
	for k, column := range w.now.Columns {
		switch i := w.position(column.Name); {
		case i >= 0 && k < j:
			least = max(least, i+1)
		case i >= 0:
			most = min(most, i)
		}
	}
	return max(least, min(j, most))
}

// position returns where the baseline has the column that now has that name, or -1.
func (w widening) position(name string) int {
	name = cmp.Or(w.formerly[name], name)
	return slices.IndexFunc(w.old.Columns, func(c sources.Column) bool { return c.Name == name })
}

// inBaseline returns the baseline's names for some of now's columns, if it has them all.
func (w widening) inBaseline(columns []string) (names []string, all bool) {
	for _, column := range columns {
		i := w.position(column)
		if i < 0 {
			return nil, false
		}
		names = append(names, w.old.Columns[i].Name)
	}
	return names, true
}
