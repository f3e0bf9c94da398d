package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A scope is one level of query: the names that it brings, and what its expressions ask it to compute.
type scope struct {
	parent *scope
	depth  int
	clause *clause // the one being bound

	visible []entry
	items   []*rangeItem // visible or not, for the hints of errors
	commons map[string]*commonTable

	firstColumn plan.ColumnID // columns before this one belong to other queries
	firstUse    int

	aggregates []plan.AggregateCall
	groupings  []groupingCall
	windows    []*window
	named      []*pg.WindowDef // those of the WINDOW clause

	aggregateCalls, windowCalls, setCalls tally
}

// A tally counts calls of some kind, so that a construct can tell whether its arguments made one.
type tally struct {
	count  int
	latest location
}

func (t *tally) add(at location) { *t = tally{t.count + 1, at} }

// since returns where a call was made after the tally stood at before.
func (t tally) since(before tally) (at location, found bool) { return t.latest, t.count > before.count }

// after is since for those who keep the answer. It returns nowhere if no call was made.
func (t tally) after(before tally) location {
	if at, found := t.since(before); found {
		return at
	}
	return nowhere
}

func (b *binder) enterScope() {
	s := &scope{parent: b.scope, clause: inFromSubquery, firstColumn: b.nextColumn(), firstUse: len(b.uses)}
	if s.parent != nil {
		s.depth = s.parent.depth + 1
	}
	b.scope = s
}

func (b *binder) leaveScope() { b.scope = b.scope.parent }

// encloses reports whether s is inner or one of its parents.
func (s *scope) encloses(inner *scope) bool {
	for inner != nil && inner.depth > s.depth {
		inner = inner.parent
	}
	return inner == s
}

// A rangeItem is something in FROM that has columns.
type rangeItem struct {
	name    string // "" for a join without an alias
	columns []column
	table   *plan.Table // if it is a table or a view
	aliased bool
	isJoin  bool
	scalar  bool // a function of one value, which is then the whole row too

	// slot is where the plan holds the item's node, once it is joined. If an outer join can fill the item with NULLs,
	// its whole row is computed there, as the column row, so as to become NULL itself.
	slot     *plan.Node
	nullable bool
	row      *plan.Ref
}

// A column is one that a name can refer to.
type column struct {
	name     string
	id       plan.ColumnID
	modifier int32
	origin   origin
	system   bool
	owner    *rangeItem // for a join's column, the item that it came from
}

// An entry makes an item visible.
type entry struct {
	*rangeItem
	byName, byColumn bool
	lateralOnly      bool // while FROM is being bound
	forbidden        bool // on the left of a right or full join, from its right
}

func (s *scope) sees(e entry) bool { return !e.lateralOnly || s.clause.lateral }

// addItem registers an item, and returns the entry that shows all of it.
func (s *scope) addItem(item *rangeItem) entry {
	for i := range item.columns {
		if item.columns[i].owner == nil {
			item.columns[i].owner = item
		}
	}
	s.items = append(s.items, item)
	return entry{rangeItem: item, byName: item.name != "", byColumn: true}
}

// A use is one reference to a column of a scope's FROM, or to one of its aggregates (column is nil).
type use struct {
	scope      *scope
	column     *column
	ref        *plan.Ref
	at         location
	aggregated bool // it is an argument of an aggregate of its own scope
}

// A span is a half-open run of binder.uses.
type span struct{ from, to int }

func (b *binder) read(s *scope, c *column, at location) operand {
	ref := b.ref(c.id)
	b.uses = append(b.uses, use{scope: s, column: c, ref: ref, at: at})
	return operand{Expr: ref, modifier: c.modifier, at: at, origin: c.origin}
}

// localUse returns the first use of one of the current scope's columns, from a mark in uses on.
func (b *binder) localUse(mark int) *use {
	for i := mark; i < len(b.uses); i++ {
		if u := &b.uses[i]; u.scope == b.scope && u.column != nil {
			return u
		}
	}
	return nil
}

// wholeRow is the value of a bare reference to an item.
func (b *binder) wholeRow(s *scope, item *rangeItem, at location) operand {
	if item.scalar {
		return b.read(s, &item.columns[0], at)
	}
	if !item.nullable {
		row := b.rowOf(item, func(c *column) plan.Expr { return b.read(s, c, at).Expr })
		return operand{Expr: row, modifier: types.NoModifier, at: at, rowOf: item}
	}
	if item.row == nil {
		row := b.rowOf(item, func(c *column) plan.Expr { return b.ref(c.id) })
		item.row = b.ref(b.newColumn(item.name, row.T))
		*item.slot = &plan.Project{Input: *item.slot, Columns: []plan.Computed{{ID: item.row.Column, Expr: row}}}
	}
	return b.read(s, &column{name: "*", id: item.row.Column, modifier: types.NoModifier, owner: item}, at)
}

func (b *binder) rowOf(item *rangeItem, value func(*column) plan.Expr) *plan.MakeRow {
	row := &plan.MakeRow{}
	fields := []types.Field{}
	for i := range item.columns {
		if c := &item.columns[i]; !c.system {
			row.Fields = append(row.Fields, value(c))
			fields = append(fields, types.Field{Name: c.name, Type: b.columns[c.id].Type, Modifier: c.modifier})
		}
	}
	row.T = b.recordOf(fields)
	return row
}

// A clause is a place for expressions, and says what may stand there.
type clause struct {
	name                      string // as errors give it
	aggregates, windows, sets bool
	lateral                   bool // it sees what stands before it in FROM
}

var (
	inSelect          = &clause{name: "SELECT", aggregates: true, windows: true, sets: true}
	inOrderBy         = &clause{name: "ORDER BY", aggregates: true, windows: true, sets: true}
	inDistinctOn      = &clause{name: "DISTINCT ON", aggregates: true, windows: true, sets: true}
	inGroupBy         = &clause{name: "GROUP BY", sets: true}
	inHaving          = &clause{name: "HAVING", aggregates: true}
	inWindow          = &clause{name: "window definitions", aggregates: true, sets: true}
	inWhere           = &clause{name: "WHERE"}
	inFilter          = &clause{name: "FILTER"}
	inLimit           = &clause{name: "LIMIT"}
	inOffset          = &clause{name: "OFFSET"}
	inValues          = &clause{name: "VALUES"}
	inSoleValues      = &clause{name: "VALUES", sets: true}
	inUpdate          = &clause{name: "UPDATE"}
	inReturning       = &clause{name: "RETURNING"}
	inJoin            = &clause{name: "JOIN conditions"}
	inStandalone      = &clause{name: "DEFAULT expressions and EXECUTE parameters"}
	inFromSubquery    = &clause{name: "FROM clause of their own query level"}
	inLateralSubquery = &clause{name: inFromSubquery.name, lateral: true}
	inFromFunction    = &clause{name: "functions in FROM", sets: true, lateral: true}
)

// within runs bind with c as the current scope's clause.
func (b *binder) within(c *clause, bind func()) {
	s := b.scope
	outer := s.clause
	s.clause = c
	bind()
	s.clause = outer
}

func (c *clause) refuse(at location, code sqlerr.Code, what string) {
	failf(at, code, "%s are not allowed in %s", what, c.name)
}
