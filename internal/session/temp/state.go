// Package temp holds one session's temporary tables and views.
//
// A State is immutable, and every change returns a new one. So a statement or a cursor reads the State that it began
// with, and a transaction or a savepoint is rolled back by going back to an earlier one.
package temp

import (
	"cmp"
	"maps"
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/views"
)

// Schema is the name of every session's temporary schema. No session sees another's.
const Schema = "pg_temp_1"

// FirstOID is where the oids of temporary relations begin, far above those of durable objects.
const FirstOID types.OID = 1 << 30

// A State is a session's temporary relations and their rows. The nil State has none.
type State struct {
	relations map[string]*relation
}

// A relation is one version of a table or a view.
type relation struct {
	*plan.Table
	definition *views.Definition // nil for a table
	onCommit   onCommit

	heap   *heap
	length int   // how many of the heap's rows this version has
	size   int64 // what it counts against the budget
	epoch  int   // the Space's, when it was made
}

type onCommit byte

const (
	preserveRows onCommit = iota
	deleteRows
	dropTable
)

func (s *State) all() map[string]*relation {
	if s == nil {
		return nil
	}
	return s.relations
}

// Len returns the number of relations.
func (s *State) Len() int { return len(s.all()) }

// Find returns the relation of that name, or nil.
func (s *State) Find(name string) *plan.Table {
	if r := s.all()[name]; r != nil {
		return r.Table
	}
	return nil
}

// All returns the relations, oldest first.
func (s *State) All() (tables []*plan.Table) {
	for _, r := range s.all() {
		tables = append(tables, r.Table)
	}
	slices.SortFunc(tables, func(a, b *plan.Table) int { return cmp.Compare(a.OID, b.OID) })
	return tables
}

func (s *State) with(r *relation) *State {
	next := &State{relations: make(map[string]*relation, s.Len()+1)}
	maps.Copy(next.relations, s.all())
	next.relations[r.Name] = r
	return next
}

func (s *State) without(names ...string) *State {
	next := &State{relations: maps.Clone(s.all())}
	for _, name := range names {
		delete(next.relations, name)
	}
	return next
}

// IndexOwner returns the table that has the index of that name, or nil.
func (s *State) IndexOwner(name string) *plan.Table {
	for _, r := range s.all() {
		if slices.ContainsFunc(r.Indexes, func(index plan.Index) bool { return index.Name == name }) {
			return r.Table
		}
	}
	return nil
}

// Has reports whether a relation or an index has the name.
func (s *State) Has(name string) bool { return s.Find(name) != nil || s.IndexOwner(name) != nil }

func (s *State) graph() views.Graph {
	g := views.Graph{Schema: Schema, Views: map[string]*views.Definition{}}
	for name, r := range s.all() {
		if r.definition != nil {
			g.Views[name] = r.definition
		}
	}
	return g
}

// Drop removes relations of a kind, "table" or "view", and with cascade the views that read them.
func (s *State) Drop(kind string, names []string, cascade bool, notice func(*sqlerr.Error)) (*State, error) {
	names, err := s.graph().Drop(kind, names, cascade, notice)
	if err != nil {
		return nil, err
	}
	return s.without(names...), nil
}

// Truncate empties a table.
func (s *State) Truncate(name string) *State {
	r := *s.relations[name]
	r.heap, r.length, r.size = &heap{}, 0, definitionSize(r.Table)
	return s.with(&r)
}

// Commit carries out the tables' ON COMMIT clauses.
func (s *State) Commit() *State {
	for name, r := range s.all() {
		switch {
		case r.onCommit == dropTable:
			s = s.without(append(s.graph().Dependents(name), name)...)
		case r.onCommit == deleteRows && r.length > 0:
			s = s.Truncate(name)
		}
	}
	return s
}

// A Space makes a session's States, and counts their memory. What a change replaces goes on being counted until Settle,
// because a rollback or a cursor may still need it.
type Space struct {
	Memory       fn.Budget
	MaxRelations int

	reserved int64
	created  types.OID
	epoch    int
}

// Hold says that the current State will be kept after it has been replaced.
func (p *Space) Hold() { p.epoch++ }

// Settle says that s is the only State still in use.
func (p *Space) Settle(s *State) {
	if p.reserved == 0 {
		return
	}
	var size int64
	for _, r := range s.all() {
		if size += r.size; r.heap != nil {
			r.heap = r.heap.upTo(r.length) // lets go of rows that were rolled back
		}
	}
	p.Memory.Release(p.reserved - size)
	p.Memory.Trim()
	p.reserved = size
}

func (p *Space) reserve(n int64) error {
	if n > p.Memory.Limit-p.reserved {
		return sqlerr.New(sqlerr.OutOfMemory, "out of memory").
			WithDetail("The session's temporary tables need more than the limit of %d bytes.", p.Memory.Limit).
			WithHint("Drop some, or raise --max-statement-memory.")
	}
	if err := p.Memory.Reserve(n); err != nil {
		return err
	}
	p.reserved += n
	return nil
}

// add admits a new relation, and gives it its oid.
func (p *Space) add(s *State, r *relation) (*State, error) {
	if s.Has(r.Name) {
		return nil, exists(r.Name)
	}
	if s.Len() >= p.MaxRelations {
		return nil, sqlerr.New(sqlerr.ConfigurationLimitExceeded, "too many temporary tables and views").
			WithDetail("A session may have %d.", p.MaxRelations).WithHint("Drop those that are no longer needed.")
	}
	if r.OID == 0 {
		r.OID = p.takeOIDs(1 + len(r.Columns)) // the rest are for its columns' defaults
	}
	r.size = definitionSize(r.Table)
	return s.with(r), p.reserve(r.size)
}

// takeOIDs returns the first of n new oids.
func (p *Space) takeOIDs(n int) types.OID {
	first := FirstOID + p.created
	p.created += types.OID(n)
	return first
}

// CreateView adds or replaces a view, whose references are looked up in relations.
func (p *Space) CreateView(s *State, name string, d *views.Definition, replace bool, relations plan.Resolver) (*State, error) {
	var oid types.OID
	if old := s.all()[name]; old != nil && replace {
		if old.definition == nil {
			return nil, sqlerr.New(sqlerr.WrongObjectType, `"%s" is not a view`, name)
		}
		if err := s.graph().CheckReplacement(name, d); err != nil {
			return nil, err
		}
		oid, s = old.OID, s.without(name)
	}
	return p.add(s, &relation{Table: d.Table(Schema, name, oid, relations), definition: d})
}

func definitionSize(table *plan.Table) int64 {
	const partSize = 128
	size := partSize * (1 + len(table.Columns) + len(table.Indexes))
	for _, c := range table.Columns {
		size += len(c.Default)
	}
	if table.View != nil {
		size += len(table.View.SQL)
	}
	return int64(size)
}

func exists(name string) error {
	return sqlerr.New(sqlerr.DuplicateTable, `relation "%s" already exists`, name)
}
