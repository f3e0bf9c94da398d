// Package relation declares built-in tables and views. One declaration gives a relation its rows, its place in
// pg_catalog and information_schema, its comments and its entry in the reference.
package relation

import (
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Session is what fn.Env.Session offers to every relation.
type Session interface {
	fn.Session
	// Snapshot is the state that the running statement reads.
	Snapshot() *catalog.Snapshot
}

// Snapshot returns the state that the statement reads.
func Snapshot(env *fn.Env) *catalog.Snapshot { return env.Session.(Session).Snapshot() }

// A Table declares a relation with a row for each T.
type Table[T any] struct {
	// Name includes the schema: "mz_catalog.mz_sources".
	Name string
	// OID is set where PostgreSQL fixes one. The others get theirs in NewSet.
	OID       types.OID
	Doc       string
	AdminOnly bool
	Columns   []Column[T]
	Rows      Rows[T]
	// Count estimates the number of rows for the planner. Without it Rows is read, so give it where that is costly.
	Count   func(*fn.Env) int
	Indexes []Index[T]
}

// Rows yields a table's rows in blocks, which it may share: nobody changes them. It returns yield's first error.
type Rows[T any] func(env *fn.Env, yield func(block []T) error) error

// An Index finds rows without reading the rest. See plan.Index and plan.Lookup.
type Index[T any] struct {
	Columns         []string
	Unique, Ordered bool
	// Find yields at least the matching rows.
	Find func(env *fn.Env, lookup *plan.Lookup, yield func(block []T) error) error
}

// From makes Rows of a function of the snapshot.
func From[T any](rows func(*catalog.Snapshot) []T) Rows[T] {
	return func(env *fn.Env, yield func([]T) error) error { return yield(rows(Snapshot(env))) }
}

// All makes Rows of a collection's records.
func All[T any](c *catalog.Collection[T]) Rows[*T] {
	return From(func(s *catalog.Snapshot) []*T { return c.All(s) })
}

// ByKey is the unique index on the text column that is the collection's key.
func ByKey[T any](column string, c *catalog.Collection[T]) Index[*T] {
	index := ByText(column, func(s *catalog.Snapshot, key string) []*T {
		if record := c.Get(s, key); record != nil {
			return []*T{record}
		}
		return nil
	})
	index.Unique = true
	return index
}

// ByText is an index on one text column.
func ByText[T any](column string, find func(s *catalog.Snapshot, value string) []T) Index[T] {
	return Index[T]{Columns: []string{column}, Find: func(env *fn.Env, l *plan.Lookup, yield func([]T) error) error {
		return yield(find(Snapshot(env), l.Equal[0].Text()))
	}}
}

// Declare returns the table as the engine sees it. It panics if an index names no column.
func (t Table[T]) Declare() *plan.Table {
	table := named(t.Name, t.Doc)
	table.OID, table.AdminOnly, table.Source = t.OID, t.AdminOnly, &source[T]{t}
	positions := map[string]int{}
	for i, c := range t.Columns {
		table.Columns, positions[c.Name] = append(table.Columns, c.TableColumn), i
	}
	for _, index := range t.Indexes {
		declared := plan.Index{
			Name:   table.Name + "_" + strings.Join(index.Columns, "_") + "_idx",
			Unique: index.Unique, Ordered: index.Ordered,
		}
		for _, name := range index.Columns {
			position, found := positions[name]
			if !found {
				panic(t.Name + " has no column " + name)
			}
			declared.Columns = append(declared.Columns, position)
		}
		table.Indexes = append(table.Indexes, declared)
	}
	return table
}

// View declares a relation that is a query of others, which it names with their schemas. A test compares columns with
// what the query yields.
func View(name, doc, sql string, columns ...plan.TableColumn) *plan.Table {
	table := named(name, doc)
	table.Columns, table.View = columns, &plan.View{SQL: strings.TrimSpace(sql)}
	return table
}

// ViewColumn declares a column of a view.
func ViewColumn(name string, t *types.Type, doc string) plan.TableColumn {
	return plan.TableColumn{Name: name, Type: t, Modifier: types.NoModifier, Doc: doc}
}

func named(qualified, doc string) *plan.Table {
	schema, name, _ := strings.Cut(qualified, ".")
	return &plan.Table{Schema: schema, Name: name, Doc: doc}
}

type source[T any] struct{ Table[T] }

func (s *source[T]) Scan(env *fn.Env, lookup *plan.Lookup, yield func(plan.Block) error) error {
	b := &block[T]{columns: s.Columns}
	each := func(rows []T) error {
		if b.rows = rows; len(rows) == 0 {
			return nil
		}
		return yield(b)
	}
	if lookup != nil {
		return s.Indexes[lookup.Index].Find(env, lookup, each)
	}
	return s.Table.Rows(env, each)
}

func (s *source[T]) Rows(env *fn.Env) int {
	if s.Count != nil {
		return s.Count(env)
	}
	count := 0
	_ = s.Table.Rows(env, func(rows []T) error { // the scan itself will report an error
		count += len(rows)
		return nil
	})
	return count
}

type block[T any] struct {
	columns []Column[T]
	rows    []T
}

func (b *block[T]) Len() int { return len(b.rows) }

func (b *block[T]) Read(column, from int, out []types.Value) {
	b.columns[column].read(b.rows[from:from+len(out)], out)
}
