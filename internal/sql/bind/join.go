package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func (b *binder) join(n *pg.JoinExpr) source {
	s := b.scope
	full := n.Jointype == pg.JoinType_JOIN_FULL
	leftNullable, rightNullable := full || n.Jointype == pg.JoinType_JOIN_RIGHT, full || n.Jointype == pg.JoinType_JOIN_LEFT

	var left, right source
	b.behindIf(leftNullable, "within an outer join", func() { left = b.fromItem(n.Larg) })
	outside := len(s.visible)
	s.showLaterally(left.entries, leftNullable)
	b.behindIf(rightNullable, "within an outer join", func() { right = b.fromItem(n.Rarg) })
	s.visible = s.visible[:outside]
	checkConflicts(left.entries, right.entries)

	node := &plan.Join{Kind: plan.InnerJoin}
	leftSlot, rightSlot := &node.Left, &node.Right
	switch {
	case full:
		node.Kind = plan.FullJoin
	case rightNullable:
		node.Kind = plan.LeftJoin
	case leftNullable:
		node.Kind, leftSlot, rightSlot = plan.LeftJoin, rightSlot, leftSlot
	}
	left.attach(leftSlot, leftNullable)
	right.attach(rightSlot, rightNullable)

	joined := source{node: node, entries: slices.Concat(left.entries, right.entries)}
	b.grow(len(joined.entries))
	if n.IsNatural || len(n.UsingClause) > 0 {
		joined = b.joinUsing(n, joined, b.columnsOf(left), b.columnsOf(right))
	} else {
		before := s.visible
		s.visible = joined.entries
		node.Condition = b.filter(inJoin, n.Quals, "JOIN/ON")
		s.visible = before
	}
	if n.Alias == nil {
		return joined
	}
	return b.introduce(joined.node, &rangeItem{columns: b.columnsOf(joined), isJoin: true}, n.Alias)
}

// attach makes a source one side of a join.
func (src source) attach(slot *plan.Node, nullable bool) {
	*slot = src.node
	for _, item := range src.items {
		item.slot = slot
	}
	for _, e := range src.entries {
		e.nullable = e.nullable || nullable
	}
}

// columnsOf returns a copy of the columns that * stands for.
func (b *binder) columnsOf(src source) []column {
	var columns []column
	for _, e := range src.entries {
		for _, c := range e.columns {
			if e.byColumn && !c.system {
				columns = append(columns, c)
			}
		}
	}
	b.grow(len(columns))
	return columns
}

// joinUsing merges the columns of USING or NATURAL. They come first, and hide those that they were made of from
// unqualified names.
func (b *binder) joinUsing(n *pg.JoinExpr, joined source, left, right []column) source {
	node := joined.node.(*plan.Join)
	names := stringsOf(n.UsingClause)
	if n.IsNatural {
		names = sharedNames(left, right)
	}
	var merged []column
	var conditions []plan.Expr
	var computes []plan.Computed
	for i, name := range names {
		if slices.Contains(names[:i], name) && !n.IsNatural {
			failf(nowhere, sqlerr.DuplicateColumn, `column name "%s" appears more than once in USING clause`, name)
		}
		l, r := takeColumn(&left, name, "left"), takeColumn(&right, name, "right")
		c, value := b.mergeColumns(n.Jointype, l, r)
		if merged = append(merged, c); value != nil {
			computes = append(computes, plan.Computed{ID: c.id, Expr: value})
		}
		equal := b.binary(symbol("=", nowhere), b.valueOfColumn(l), b.valueOfColumn(r))
		conditions = append(conditions, b.require(equal, types.Bool, "JOIN/USING").Expr)
	}
	if len(conditions) > 0 {
		node.Condition = allOf(conditions...)
	}
	joined.node = project(node, computes)
	for i := range joined.entries {
		joined.entries[i].byColumn = false
	}
	if alias := n.JoinUsingAlias; alias != nil {
		e := b.scope.addItem(&rangeItem{name: alias.Aliasname, aliased: true, columns: slices.Clone(merged)})
		e.byColumn = false
		checkConflicts(joined.entries, []entry{e})
		joined.entries, joined.items = append(joined.entries, e), []*rangeItem{e.rangeItem}
	}
	joined.entries = append(joined.entries, b.scope.addItem(&rangeItem{columns: slices.Concat(merged, left, right)}))
	return joined
}

func sharedNames(left, right []column) []string {
	var names []string
	for _, c := range left {
		if slices.ContainsFunc(right, func(other column) bool { return other.name == c.name }) {
			names = append(names, c.name)
		}
	}
	return names
}

// takeColumn removes the one column of that name from one side's.
func takeColumn(columns *[]column, name, side string) column {
	named := func(c column) bool { return c.name == name }
	i := slices.IndexFunc(*columns, named)
	if i < 0 {
		failf(nowhere, sqlerr.UndefinedColumn, `column "%s" specified in USING clause does not exist in %s table`, name, side)
	}
	c := (*columns)[i]
	if *columns = slices.Delete(*columns, i, i+1); slices.ContainsFunc(*columns, named) {
		failf(nowhere, sqlerr.AmbiguousColumn, `common column name "%s" appears more than once in %s table`, name, side)
	}
	return c
}

func (b *binder) valueOfColumn(c column) operand {
	return operand{Expr: b.ref(c.id), modifier: c.modifier, at: nowhere}
}

// mergeColumns returns the column that stands for both of a pair: one of them if it can, or else a new one with its value.
func (b *binder) mergeColumns(kind pg.JoinType, left, right column) (column, plan.Expr) {
	pair := []operand{b.valueOfColumn(left), b.valueOfColumn(right)}
	t, modifier := b.unify(pair, "JOIN/USING")
	fits := func(c column) bool { return sameType(b.columns[c.id].Type, t) && c.modifier == modifier }
	value := pair[0].Expr
	switch {
	case kind == pg.JoinType_JOIN_FULL:
		value = &plan.Coalesce{Typed: plan.Typed{T: t}, Args: exprsOf(pair)}
	case kind != pg.JoinType_JOIN_RIGHT && fits(left):
		return left, nil
	case kind != pg.JoinType_JOIN_LEFT && fits(right):
		return right, nil
	case kind == pg.JoinType_JOIN_RIGHT:
		value = pair[1].Expr
	}
	return column{name: left.name, id: b.newColumn(left.name, t), modifier: modifier}, value
}
