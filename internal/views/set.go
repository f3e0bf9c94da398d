package views

import (
	"slices"
	"sync/atomic"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

// A Set is the durable views of a snapshot, as the engine sees them. It is immutable. A view that reads an
// administrators' relation is itself for administrators only.
type Set struct {
	builtin plan.Resolver
	records []*View
	tables  []*plan.Table
	byName  map[string]*plan.Table
}

// A Cache gives snapshots that have the same views the same Set. It is safe for concurrent use.
type Cache struct {
	Builtin plan.Resolver
	last    atomic.Pointer[Set]
}

// At returns the views of a snapshot.
func (c *Cache) At(snapshot *catalog.Snapshot) *Set {
	records := Kind.All(snapshot)
	if set := c.last.Load(); set != nil && sameSlice(set.records, records) {
		return set
	}
	set := newSet(c.Builtin, records)
	c.last.Store(set)
	return set
}

// sameSlice relies on snapshots sharing a collection's slice for as long as the collection does not change.
func sameSlice(a, b []*View) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

func newSet(builtin plan.Resolver, records []*View) *Set {
	s := &Set{builtin: builtin, records: records, byName: map[string]*plan.Table{}}
	for _, view := range records {
		table := view.Table(Schema, view.Name, view.OID(), s)
		s.tables, s.byName[view.Name] = append(s.tables, table), table
	}
	restricted := func(r Reference) bool {
		table, _ := s.Table(r.Schema, r.Name)
		return table != nil && table.AdminOnly
	}
	for spreading := true; spreading; {
		spreading = false
		for i, view := range records {
			if !s.tables[i].AdminOnly && slices.ContainsFunc(view.References, restricted) {
				s.tables[i].AdminOnly, spreading = true, true
			}
		}
	}
	return s
}

// All returns the views. The caller must not change the slice.
func (s *Set) All() []*plan.Table { return s.tables }

// Find returns the view of that name, or nil.
func (s *Set) Find(name string) *plan.Table { return s.byName[name] }

// Table resolves the references of the views.
func (s *Set) Table(schema, name string) (*plan.Table, error) {
	if schema == Schema {
		return s.Find(name), nil
	}
	return s.builtin.Table(schema, name)
}
