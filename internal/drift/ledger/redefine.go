package ledger

import (
	"slices"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/sources"
)

// A Redefinition is an edit of a source.
type Redefinition struct {
	Old, Source *Source
	// Unwatch are tables to take out of the baseline, whatever the scope says.
	Unwatch []sources.TableName
	// Selects is set for a kind whose options, and not its scope, say which tables it watches.
	Selects func(sources.TableName) bool
}

// Redefine brings a baseline in line with an edited definition: what is no longer watched leaves it. What is newly
// watched joins it at the next observation.
func Redefine(tx *catalog.Txn, r Redefinition, role string) {
	old, source := r.Old, r.Source
	a := open(tx, source.ID)
	if a.stored == nil {
		return
	}
	if !old.SameScope(source) || len(r.Unwatch) > 0 {
		was, is := old.Scope.Matcher(a.observed.FoldsCase), source.Scope.Matcher(a.observed.FoldsCase)
		a.keepOnly(source.Scope, func(name sources.TableName) bool {
			// A table that neither scope includes was renamed out of it, and is watched until it is dropped by name.
			return (is(name) || !was(name)) && !slices.Contains(r.Unwatch, name)
		})
		// What has left is then adopted anew if another edit brings it back before the next observation.
		a.scope = overlap(a.scope, source.Scope, a.observed.FoldsCase)
	}
	reselected := r.Selects != nil && !sameStored(old.Upstream.Options, source.Upstream.Options)
	if reselected {
		a.scope = sources.Scope{}
		for _, record := range a.records {
			if r.Selects(record.Name) {
				a.scope.Tables = append(a.scope.Tables, record.Name)
			}
		}
		a.keepOnly(a.scope, r.Selects)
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
	if reselected && len(a.records) == 0 {
		states.Delete(tx, source.ID) // with no baseline, the next check insists that what the options name exists
		return
	}
	a.autoAccept(source.Settings.AutoAccept)
}

func (a *account) keepOnly(scope sources.Scope, keep func(sources.TableName) bool) {
	kept := a.baseline
	kept.Tables = slices.DeleteFunc(slices.Clone(kept.Tables), func(t sources.Table) bool { return !keep(t.TableName) })
	a.baseline = scope.Narrow(kept, &kept)
	a.observed = scope.Narrow(a.observed, &a.baseline)
}

// overlap returns the scope of what both include.
func overlap(a, b sources.Scope, foldCase bool) sources.Scope {
	inA, inB := a.Matcher(foldCase), b.Matcher(foldCase)
	covers := func(scope sources.Scope, namespace string) bool {
		return scope.All || slices.ContainsFunc(scope.Namespaces, func(other string) bool {
			return folded(sources.TableName{Namespace: other}, foldCase) == folded(sources.TableName{Namespace: namespace}, foldCase)
		})
	}
	return sources.Scope{
		All:            a.All && b.All,
		Namespaces:     slices.DeleteFunc(union(a.Namespaces, b.Namespaces), func(n string) bool { return !covers(a, n) || !covers(b, n) }),
		Tables:         slices.DeleteFunc(union(a.Tables, b.Tables), func(n sources.TableName) bool { return !inA(n) || !inB(n) }),
		ExcludeTables:  union(a.ExcludeTables, b.ExcludeTables),
		ExcludeColumns: union(a.ExcludeColumns, b.ExcludeColumns),
	}
}

func union[T comparable](a, b []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(slices.Concat(a, b), func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
