package pgcatalog

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-db/plumbline/internal/pgcatalog/pg15"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

const emptyDoc = "Always empty: it belongs to a feature of PostgreSQL that Plumbline does not have."

// A catalogTable says where the rows of one of pg_catalog's tables come from. The zero value has none.
type catalogTable struct {
	doc       string
	adminOnly bool
	// Each key and index lists its columns, of which at most one is a name and at most three are numbers.
	keys, indexes []string

	builtin  func(*routines) []fields
	perLayer func(*layer) []fields
	perClass func(*class) []fields
	// live rows are made at each scan, and have no index.
	live func(*scope) []fields
}

func (c catalogTable) declare(shape *pg15.Relation) *plan.Table {
	s := &source{catalogTable: c, shape: shape}
	s.table = &plan.Table{
		OID: shape.OID, Schema: shape.Schema, Name: shape.Name, Doc: cmp.Or(c.doc, emptyDoc), AdminOnly: c.adminOnly, Source: s,
		Columns: append(slices.Clip(shape.Columns),
			plan.TableColumn{Name: "xmin", Type: types.Xid, Modifier: types.NoModifier, NotNull: true, System: true},
			plan.TableColumn{Name: "tableoid", Type: types.Oid, Modifier: types.NoModifier, NotNull: true, System: true}),
	}
	for i, columns := range slices.Concat(c.keys, c.indexes) {
		index := plan.Index{Name: shape.Name + "_" + strings.ReplaceAll(columns, " ", "_") + "_index", Unique: i < len(c.keys)}
		for name := range strings.FieldsSeq(columns) {
			index.Columns = append(index.Columns, position(shape, name))
		}
		s.table.Indexes = append(s.table.Indexes, index)
	}
	return s.table
}

// position panics unless the relation has the column.
func position(shape *pg15.Relation, column string) int {
	at := slices.IndexFunc(shape.Columns, func(c plan.TableColumn) bool { return c.Name == column })
	if at < 0 {
		panic(shape.Name + " has no column " + column)
	}
	return at
}

// A source reads a catalog from each layer in turn.
type source struct {
	catalogTable
	shape *pg15.Relation
	table *plan.Table
}

// A rowSet is one catalog's rows in one layer.
type rowSet struct {
	once    sync.Once
	rows    []row
	indexes []map[indexKey][]row
	err     error // the rows did not fit in the layer's budget
}

type row []types.Value

type indexKey struct {
	name    string
	numbers [3]uint32
}

// keyOf reads the value of an index's nth column from value. A number that no column can hold finds rows that do not
// match, which is allowed.
func (s *source) keyOf(index int, value func(n, position int) types.Value) (key indexKey) {
	for n, position := range s.table.Indexes[index].Columns {
		if v := value(n, position); s.shape.Columns[position].Type == types.Name {
			key.name = v.Text()
		} else {
			key.numbers[n] = uint32(v.Int())
		}
	}
	return key
}

func (s *source) rowsIn(l *layer) *rowSet {
	cached, found := l.rows.Load(s)
	if !found {
		cached, _ = l.rows.LoadOrStore(s, &rowSet{})
	}
	set := cached.(*rowSet)
	set.once.Do(func() {
		set.rows, set.err = s.derive(l)
		for i := range s.table.Indexes {
			index := map[indexKey][]row{}
			for _, r := range set.rows {
				key := s.keyOf(i, func(_, position int) types.Value { return r[position] })
				index[key] = append(index[key], r)
			}
			set.indexes = append(set.indexes, index)
		}
	})
	return set
}

func (s *source) derive(l *layer) (rows []row, err error) {
	if s.builtin != nil && l.service != nil {
		rows = appendRows(rows, s.shape, s.builtin(l.service.routines()))
	}
	if s.perLayer != nil {
		rows = appendRows(rows, s.shape, s.perLayer(l))
	}
	for i := 0; s.perClass != nil && i < len(l.classes); i++ {
		more := s.perClass(l.classes[i])
		if l.memory != nil {
			if err := l.memory.Reserve(int64(len(more)*len(s.shape.Columns)) * types.Null.Size()); err != nil {
				return nil, err
			}
		}
		rows = appendRows(rows, s.shape, more)
	}
	return rows, nil
}

// Scan implements plan.Source.
func (s *source) Scan(env *fn.Env, lookup *plan.Lookup, yield func(plan.Block) error) error {
	scope := scopeOf(env)
	if s.live != nil {
		return yield(&block{source: s, rows: appendRows(nil, s.shape, s.live(scope)), changing: scope})
	}
	var key indexKey
	if lookup != nil {
		key = s.keyOf(lookup.Index, func(n, _ int) types.Value { return lookup.Equal[n] })
	}
	for _, l := range scope.layers() {
		if len(l.classes) == 0 {
			continue
		}
		set := s.rowsIn(l)
		if set.err != nil {
			return set.err
		}
		rows := set.rows
		if lookup != nil {
			rows = set.indexes[lookup.Index][key]
		}
		if len(rows) == 0 {
			continue
		}
		b := &block{source: s, rows: rows}
		if l.service == nil {
			b.changing = scope
		}
		if err := yield(b); err != nil {
			return err
		}
	}
	return nil
}

// Rows implements plan.Source.
func (s *source) Rows(env *fn.Env) (count int) {
	scope := scopeOf(env)
	if s.live != nil {
		return len(s.live(scope))
	}
	for _, l := range scope.layers() {
		count += len(s.rowsIn(l).rows)
	}
	return count
}

type block struct {
	*source
	rows []row
	// changing is set for rows that are not built in. Their xmin is the reader's own transaction, so that a tool that
	// fetches only what changed since its last visit never misses one.
	changing *scope
}

func (b *block) Len() int { return len(b.rows) }

func (b *block) Read(column, from int, out []types.Value) {
	if column < len(b.shape.Columns) {
		for i := range out {
			out[i] = b.rows[from+i][column]
		}
		return
	}
	value := number(b.shape.OID)
	if b.table.Columns[column].Name == "xmin" {
		if value = number(bootstrapTransaction); b.changing != nil {
			value = number(b.changing.transaction())
		}
	}
	for i := range out {
		out[i] = value
	}
}
