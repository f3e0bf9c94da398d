package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A withClause is the CTEs of one WITH.
type withClause struct {
	scope     *scope
	recursive bool
	current   *commonTable   // the one being bound
	bound     []*commonTable // each after those that it reads
}

// A commonTable is one CTE.
type commonTable struct {
	*pg.CommonTableExpr
	clause *withClause
	id     plan.CommonID
	state  commonState

	result   relation // the seed, while the step is being bound
	volatile bool
	// readers hold a CommonScan each. The only reader is given the CTE's own plan instead.
	readers []*plan.Project

	recursion recursion
}

type commonState byte

const (
	unbound commonState = iota
	inBody              // of a form that cannot recurse
	inSeed
	inStep
	bound
)

// with binds a WITH clause, which may be nil, and then the body that sees it.
func (b *binder) with(n *pg.WithClause, body func() relation) relation {
	if n == nil {
		return body()
	}
	s := b.scope
	clause := &withClause{scope: s, recursive: n.Recursive}
	s.commons = make(map[string]*commonTable, len(n.Ctes))
	tables := make([]*commonTable, len(n.Ctes))
	for i, item := range n.Ctes {
		b.countRelation()
		t := &commonTable{CommonTableExpr: item.GetCommonTableExpr(), clause: clause, id: b.newCommonID()}
		if s.commons[t.Ctename] != nil {
			failf(t.Location, sqlerr.DuplicateAlias, `WITH query name "%s" specified more than once`, t.Ctename)
		}
		tables[i], s.commons[t.Ctename] = t, t
	}
	for _, t := range tables {
		if t.state == unbound {
			b.defineCommon(t)
		}
	}
	r := body()
	for _, t := range slices.Backward(clause.bound) {
		r.node = b.place(t, r.node)
	}
	return r
}

func (b *binder) newCommonID() plan.CommonID {
	b.commons++
	return b.commons
}

// defineCommon binds a CTE's query. Under RECURSIVE that may happen at a reference, from an earlier CTE.
func (b *binder) defineCommon(t *commonTable) {
	n := t.Ctequery.GetSelectStmt()
	if n == nil {
		failAt(t.Location, sqlerr.Unsupported("INSERT, UPDATE or DELETE inside WITH"))
	}
	caller, outer, volatile := b.scope, t.clause.current, b.volatileCalls
	b.scope, t.clause.current, t.state = t.clause.scope, t, inBody
	if t.clause.recursive && n.Op == pg.SetOperation_SETOP_UNION {
		t.result = b.recursiveUnion(t, n)
	} else {
		t.result = b.typedQuery(n)
	}
	if !t.recursion.found && (t.SearchClause != nil || t.CycleClause != nil) {
		failf(t.Location, sqlerr.SyntaxError, "WITH query is not recursive")
	}
	t.rename(t.result.outputs)
	t.state, t.volatile = bound, b.volatileCalls > volatile
	t.clause.bound = append(t.clause.bound, t)
	b.scope, t.clause.current = caller, outer
}

func (t *commonTable) rename(outputs []output) {
	if len(t.Aliascolnames) > len(outputs) {
		failf(t.Location, sqlerr.InvalidColumnReference, `WITH query "%s" has %d columns available but %d columns specified`,
			t.Ctename, len(outputs), len(t.Aliascolnames))
	}
	for i, name := range t.Aliascolnames {
		outputs[i].name = stringOf(name)
	}
}

// place puts a CTE into the plan: in its one reader, around the body, or nowhere if nothing reads it.
func (b *binder) place(t *commonTable, body plan.Node) plan.Node {
	switch {
	case len(t.readers) == 0:
		return body
	case len(t.readers) > 1, t.volatile, t.recursion.found, t.Ctematerialized == pg.CTEMaterialize_CTEMaterializeAlways:
		return &plan.With{ID: t.id, Name: t.Ctename, Table: t.result.branch(), Body: body}
	}
	reader := t.readers[0]
	for i, id := range reader.Input.(*plan.CommonScan).Columns {
		reader.Columns = append(reader.Columns, plan.Computed{ID: id, Expr: b.ref(t.result.outputs[i].id())})
	}
	reader.Input = t.result.node
	return body
}

// findCommon returns the CTE that a name refers to, or nil. If there is none, it also says whether one comes too late.
func (b *binder) findCommon(name string) (_ *commonTable, later bool) {
	for s := b.scope; s != nil; s = s.parent {
		switch t := s.commons[name]; {
		case t == nil:
		case t.state == bound || t.clause.recursive:
			return t, false
		default:
			later = true
		}
	}
	return nil, later
}

// readCommon binds a reference to a CTE.
func (b *binder) readCommon(t *commonTable, at location) (plan.Node, []column) {
	if t.state == unbound {
		b.defineCommon(t)
	}
	if t.state != bound {
		return b.readWorkingTable(t, at)
	}
	scan, columns := b.commonScan(t, t.id)
	reader := &plan.Project{Input: scan}
	t.readers = append(t.readers, reader)
	return reader, columns
}

func (b *binder) commonScan(t *commonTable, id plan.CommonID) (*plan.CommonScan, []column) {
	scan := &plan.CommonScan{ID: id, Name: t.Ctename}
	columns := t.result.asColumns()
	for i, c := range columns {
		columns[i].id = b.newColumn(c.name, b.columns[c.id].Type)
		scan.Columns = append(scan.Columns, columns[i].id)
	}
	return scan, columns
}
