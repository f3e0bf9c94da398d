package temp

import (
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Estimates, in bytes, of what a row takes besides its values.
const (
	slotSize  = 24 // in the heap
	entrySize = 64 // in each index, besides the key
)

// An Edit collects one statement's changes to a table. Nobody sees them until Finish.
type Edit struct {
	space   *Space
	state   *State
	env     *fn.Env
	next    relation
	added   [][]types.Value
	removed []bool // by row id; nil until there is one
}

// Edit begins to change a table.
func (p *Space) Edit(env *fn.Env, s *State, table string) *Edit {
	return &Edit{space: p, state: s, env: env, next: *s.relations[table]}
}

// Insert adds a copy of a row.
func (e *Edit) Insert(row []types.Value) error {
	for i, v := range row {
		if column := &e.next.Columns[i]; column.NotNull && v.IsNull() {
			return sqlerr.New(sqlerr.NotNullViolation, `null value in column "%s" of relation "%s" violates not-null constraint`,
				column.Name, e.next.Name).WithDetail("Failing row contains (%s).", e.next.describe(e.env, nil, row))
		}
	}
	size := e.next.rowSize(row)
	if err := e.space.reserve(size); err != nil {
		return err
	}
	e.next.size += size
	e.added = append(e.added, slices.Clone(row))
	return nil
}

// Inserted returns the number of rows added so far.
func (e *Edit) Inserted() int { return len(e.added) }

// Delete removes the row with that plan.RowID.
func (e *Edit) Delete(id types.Value) {
	if e.removed == nil {
		e.removed = make([]bool, e.next.length)
	}
	e.removed[id.Int()] = true
	e.next.size -= e.next.rowSize(e.next.heap.rows[id.Int()])
}

// Finish checks the unique indexes, and returns the State that has the changes.
func (e *Edit) Finish() (*State, error) {
	r := &e.next
	if e.removed == nil {
		r.heap = r.heap.upTo(r.length)
	} else {
		if err := e.space.rebuild(r); err != nil {
			return nil, err
		}
		kept := make([][]types.Value, 0, r.length)
		for id, row := range r.heap.rows[:r.length] {
			if !e.removed[id] {
				kept = append(kept, row)
			}
		}
		r.heap = &heap{rows: kept}
	}
	r.heap.rows = append(r.heap.rows, e.added...)
	r.length = len(r.heap.rows)
	for number, index := range r.Indexes {
		if index.Unique {
			if _, err := r.index(e.env, number); err != nil {
				return nil, err
			}
		}
	}
	return e.state.with(r), nil
}

// rebuild counts the heap that r is about to leave, if a savepoint or a cursor may be keeping it.
func (p *Space) rebuild(r *relation) error {
	if r.epoch == p.epoch {
		return nil
	}
	r.epoch = p.epoch
	return p.reserve(int64(r.length) * int64(slotSize+entrySize*len(r.heap.indexes)))
}

func (r *relation) rowSize(row []types.Value) int64 {
	size := int64(slotSize)
	for _, v := range row {
		size += v.Size()
	}
	for _, index := range r.Indexes {
		size += keySize(index, row)
	}
	return size
}

func keySize(index plan.Index, row []types.Value) int64 {
	size := int64(entrySize)
	for _, column := range index.Columns {
		size += row[column].Size()
	}
	return size
}

func (r *relation) duplicate(env *fn.Env, index plan.Index, key []types.Value) error {
	return sqlerr.New(sqlerr.UniqueViolation, `duplicate key value violates unique constraint "%s"`, index.Name).
		WithDetail("Key (%s)=(%s) already exists.", strings.Join(namesOf(r.Table, index.Columns), ", "), r.describe(env, index.Columns, key))
}

// describe lists the values of some columns, or of all if columns is nil.
func (r *relation) describe(env *fn.Env, columns []int, values []types.Value) string {
	const maxLength = 64
	texts := make([]string, len(values))
	for i, v := range values {
		column := i
		if columns != nil {
			column = columns[i]
		}
		if texts[i] = "null"; !v.IsNull() {
			texts[i] = string(r.Columns[column].Type.AppendText(env.Env, nil, v))
		}
		if len(texts[i]) > maxLength {
			texts[i] = strings.ToValidUTF8(texts[i][:maxLength], "") + "..."
		}
	}
	return strings.Join(texts, ", ")
}

func namesOf(table *plan.Table, columns []int) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = table.Columns[column].Name
	}
	return names
}
