package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func (b *binder) subLink(n *pg.SubLink) operand {
	op := symbol("=", n.Location)
	if len(n.OperName) > 0 {
		op = b.symbolOf(n.OperName, n.Location)
	}
	switch n.SubLinkType {
	case pg.SubLinkType_EXISTS_SUBLINK:
		e, _ := b.subquery(plan.ExistsSubquery, n)
		return computed(e, n.Location)
	case pg.SubLinkType_ANY_SUBLINK:
		return b.comparedSubquery(plan.AnySubquery, op, n.Testexpr, n)
	case pg.SubLinkType_ALL_SUBLINK:
		return b.comparedSubquery(plan.AllSubquery, op, n.Testexpr, n)
	}
	e, outputs := b.subquery(plan.ScalarSubquery, n)
	if len(outputs) != 1 {
		failf(n.Location, sqlerr.SyntaxError, "subquery must return only one column")
	}
	e.Value, e.T = outputs[0].Expr, outputs[0].Type()
	if n.SubLinkType == pg.SubLinkType_ARRAY_SUBLINK {
		if e.Kind = plan.ArraySubquery; e.T.Elem == nil || isVector(e.T) {
			e.T = arrayOf(e.T, nowhere)
		}
	}
	if b.subqueryNames == nil {
		b.subqueryNames = map[*pg.SubLink]string{}
	}
	b.subqueryNames[n] = outputs[0].name
	return operand{Expr: e, modifier: outputs[0].modifier, at: n.Location}
}

// subquery binds n's query. The result is boolean until the caller gives it a Value and another type.
func (b *binder) subquery(kind plan.SubqueryKind, n *pg.SubLink) (*plan.Subquery, []output) {
	if b.scope.clause == inStandalone {
		failf(n.Location, sqlerr.FeatureNotSupported, "cannot use subquery in %s", inStandalone.name)
	}
	mark := len(b.uses)
	var r relation
	b.behind("within a subquery", func() { r = b.typedQuery(n.Subselect.GetSelectStmt()) })
	e := &plan.Subquery{Typed: plan.Typed{T: types.Bool}, Kind: kind, Input: r.node}
	if b.subqueries == nil {
		b.subqueries = map[*plan.Subquery]span{}
	}
	b.subqueries[e] = span{mark, len(b.uses)}
	return e, r.outputs
}

// comparedSubquery binds left op ANY (query), ALL, or a row compared with a query's one row.
func (b *binder) comparedSubquery(kind plan.SubqueryKind, op operatorName, left *pg.Node, n *pg.SubLink) operand {
	e, outputs := b.subquery(kind, n)
	volatile, sets := b.volatileCalls, b.scope.setCalls
	subject := b.side(left)
	switch {
	case len(subject.values) < len(outputs):
		failf(n.Location, sqlerr.SyntaxError, "subquery has too many columns")
	case len(subject.values) > len(outputs):
		failf(n.Location, sqlerr.SyntaxError, "subquery has too few columns")
	}
	if _, found := b.scope.setCalls.since(sets); found {
		failf(op.at, sqlerr.DatatypeMismatch, "row comparison operator must not return a set")
	}
	columns := make([]operand, len(outputs))
	for i, o := range outputs {
		columns[i] = o.operand
	}
	test := func(subject side) plan.Expr {
		e.Value = b.compareRows(op, subject.values, columns)
		return e
	}
	at := leftmost(subject.at, n.Location)
	if b.volatileCalls > volatile {
		// The test runs for each of the query's rows, and must see one value.
		return computed(b.shareSide(subject, test), at)
	}
	return computed(test(subject), at)
}
