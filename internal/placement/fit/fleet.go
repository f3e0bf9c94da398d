// Package fit decides which stores meet which constraints, and whether any placement meets a whole config.
package fit

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/placement/constraint"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
)

// Truth is an answer that may be unknown. The least of several is their conjunction, the greatest their disjunction.
type Truth uint8

// The answers.
const (
	No Truth = iota
	Maybe
	Yes
)

// Meets reports whether a store meets an atom.
func Meets(store *observed.Store, atom constraint.Atom) Truth {
	if !store.Described || atom.Key != "" && len(store.Locality) == 0 {
		return Maybe
	}
	has := atom.Key == "" && slices.Contains(store.Attributes, atom.Value)
	for _, tier := range store.Locality {
		has = has || tier.Key == atom.Key && tier.Value == atom.Value
	}
	if has != atom.Forbidden {
		return Yes
	}
	return No
}

// Mentioned reports whether any store has the tier or the attribute that an atom names.
func Mentioned(stores []observed.Store, atom constraint.Atom) Truth {
	atom.Forbidden = false
	best := No
	for i := range stores {
		best = max(best, Meets(&stores[i], atom))
	}
	return best
}

// A Column says of every store, by position, whether it meets something. It must not be changed.
type Column []Truth

// A Fleet is a system's stores. It remembers its answers, so it is not safe for concurrent use.
type Fleet struct {
	stores []observed.Store
	// nodes lists each node's stores. An undescribed store may be on a node of its own, so it is given one.
	nodes   [][]int
	columns map[string]Column
}

// NewFleet keeps stores, which must not change afterwards.
func NewFleet(stores []observed.Store) *Fleet {
	f := &Fleet{stores: stores, columns: map[string]Column{}}
	byID := map[int64]int{}
	for i, store := range stores {
		node, seen := byID[store.Node]
		if !seen || !store.Described {
			node = len(f.nodes)
			f.nodes = append(f.nodes, nil)
		}
		if store.Described {
			byID[store.Node] = node
		}
		f.nodes[node] = append(f.nodes[node], i)
	}
	return f
}

// All says which stores meet all of some atoms.
func (f *Fleet) All(atoms constraint.Conjunction) Column {
	key := atoms.Key()
	column, ok := f.columns[key]
	if !ok {
		column = make(Column, len(f.stores))
		for i := range column {
			column[i] = Yes
			for _, atom := range atoms {
				column[i] = min(column[i], Meets(&f.stores[i], atom))
			}
		}
		f.columns[key] = column
	}
	return column
}

// Any says which stores meet one of some choices. Where there are no choices, all do.
func (f *Fleet) Any(choices constraint.Choices) Column {
	if len(choices.Entries()) == 0 {
		return f.All(nil)
	}
	column := make(Column, len(f.stores))
	for _, entry := range choices.Entries() {
		for i, truth := range f.All(entry) {
			column[i] = max(column[i], truth)
		}
	}
	return column
}

// A view is the stores that a search may use, and how sure it must be that one meets a constraint.
type view struct {
	liveOnly bool
	atLeast  Truth
}

// usable narrows a column to the stores in view.
func (f *Fleet) usable(v view, column Column) Column {
	column = slices.Clone(column)
	for i, store := range f.stores {
		if store.Leaving || v.liveOnly && !store.Live || v.atLeast == Yes && !store.Described {
			column[i] = No
		}
	}
	return column
}

// nodesWith lists the nodes that have one store that is good enough in all of the columns.
func (f *Fleet) nodesWith(atLeast Truth, columns ...Column) []int {
	var nodes []int
	for node, stores := range f.nodes {
		if slices.ContainsFunc(stores, func(store int) bool {
			return !slices.ContainsFunc(columns, func(c Column) bool { return c[store] < atLeast })
		}) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}
