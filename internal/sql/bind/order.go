package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// An ordering is one key of ORDER BY.
type ordering struct {
	target                 int
	descending, nullsFirst bool
}

func (sel *selection) sortKeys() []plan.SortKey {
	keys := make([]plan.SortKey, len(sel.order))
	for i, o := range sel.order {
		keys[i] = plan.SortKey{Expr: sel.targets[o.target].Expr, Descending: o.descending, NullsFirst: o.nullsFirst}
	}
	return keys
}

func (sel *selection) sortsBy(target int) bool {
	return slices.ContainsFunc(sel.order, func(o ordering) bool { return o.target == target })
}

func (b *binder) orderBy(sel *selection, items []*pg.Node) {
	for _, item := range items {
		n := item.GetSortBy()
		index, at := b.findTarget(sel, n.Node, inOrderBy)
		key := b.sortKey(computed(sel.targets[index].Expr, at), n)
		if !sel.sortsBy(index) {
			sel.order = append(sel.order, ordering{index, key.Descending, key.NullsFirst})
		}
	}
	sel.written = len(sel.order)
}

func (b *binder) sortKey(o operand, n *pg.SortBy) plan.SortKey {
	key := plan.SortKey{Expr: o.Expr, Descending: n.SortbyDir == pg.SortByDir_SORTBY_DESC}
	if n.SortbyDir == pg.SortByDir_SORTBY_USING {
		op := b.symbolOf(n.UseOp, n.Location)
		b.chooseOperator(op, o.Type(), o.Type())
		if op.name != "<" && op.name != ">" && op.name != "~<~" && op.name != "~>~" {
			failAt(n.Location, sqlerr.New(sqlerr.WrongObjectType, "operator %s is not a valid ordering operator", op.name).
				WithHint(`Ordering operators must be "<" or ">" members of btree operator families.`))
		}
		key.Descending = op.name == ">" || op.name == "~>~"
	}
	if !isSortable(o.Type()) {
		failAt(o.at, sqlerr.New(sqlerr.UndefinedFunction, "could not identify an ordering operator for type %s", o.Type().SQLName).
			WithHint("Use an explicit ordering operator or modify the query."))
	}
	key.NullsFirst = n.SortbyNulls == pg.SortByNulls_SORTBY_NULLS_FIRST || (key.Descending && n.SortbyNulls != pg.SortByNulls_SORTBY_NULLS_LAST)
	return key
}

// findTarget resolves an item of ORDER BY, GROUP BY or DISTINCT ON: an output's name, its position, or an expression,
// which becomes a target unless it is one. The target then has a type.
func (b *binder) findTarget(sel *selection, n *pg.Node, c *clause) (index int, at location) {
	if index, at = b.shownTarget(sel, n, c); index < 0 {
		o := b.exprIn(c, n)
		at = o.at
		if index = slices.IndexFunc(sel.targets, func(t target) bool { return equal(t.Expr, o.Expr) }); index < 0 {
			if index = len(sel.targets); index >= maxOutputs {
				failf(nowhere, sqlerr.TooManyColumns, "target lists can have at most %d entries", maxOutputs)
			}
			sel.targets = append(sel.targets, target{output{o, unnamed}, nowhere, nowhere})
		} else {
			b.typed(o) // a parameter needs a type at each of its places
		}
	}
	t := &sel.targets[index]
	switch {
	case !c.aggregates && t.aggregateAt != nowhere:
		c.refuse(t.aggregateAt, sqlerr.GroupingError, "aggregate functions")
	case !c.windows && t.windowAt != nowhere:
		c.refuse(t.windowAt, sqlerr.WindowingError, "window functions")
	}
	t.operand = b.typed(t.operand)
	return index, at
}

// shownTarget returns -1 unless n is the name or the position of an output. GROUP BY prefers an input's name.
func (b *binder) shownTarget(sel *selection, n *pg.Node, c *clause) (index int, at location) {
	if literal := n.GetAConst(); literal != nil {
		if literal.GetIval() == nil {
			failf(literal.Location, sqlerr.SyntaxError, "non-integer constant in %s", c.name)
		}
		position := int(literal.GetIval().Ival)
		if position < 1 || position > sel.shown {
			failf(literal.Location, sqlerr.InvalidColumnReference, "%s position %d is not in select list", c.name, position)
		}
		return position - 1, literal.Location
	}
	ref := n.GetColumnRef()
	if len(ref.GetFields()) != 1 {
		return -1, nowhere
	}
	index, name := -1, stringOf(ref.Fields[0])
	if c == inGroupBy && b.scope.findColumn(name, ref.Location) != nil {
		return -1, nowhere
	}
	for i, t := range sel.targets[:sel.shown] {
		switch {
		case t.name != name:
		case index < 0:
			index = i
		case !equal(t.Expr, sel.targets[index].Expr):
			failf(ref.Location, sqlerr.AmbiguousColumn, `%s "%s" is ambiguous`, c.name, name)
		}
	}
	return index, ref.Location
}

func (b *binder) distinct(sel *selection, items []*pg.Node) {
	switch {
	case len(items) == 0:
	case items[0].GetNode() != nil:
		b.distinctOn(sel, items)
	case sel.shown == 0:
		failf(nowhere, sqlerr.SyntaxError, "SELECT DISTINCT must have at least one column")
	default:
		for _, o := range sel.order {
			if o.target >= sel.shown {
				failf(sel.targets[o.target].at, sqlerr.InvalidColumnReference, "for SELECT DISTINCT, ORDER BY expressions must appear in select list")
			}
		}
		for i := range sel.shown {
			t := &sel.targets[i]
			t.operand = b.typed(t.operand)
			requireEquality(t.Type(), t.at)
			sel.distinct = append(sel.distinct, i)
		}
	}
}

// distinctOn needs its keys to lead ORDER BY. It sorts by those that are not there too, as PostgreSQL does.
func (b *binder) distinctOn(sel *selection, items []*pg.Node) {
	const mismatch = "SELECT DISTINCT ON expressions must match initial ORDER BY expressions"
	var places []location
	for _, n := range items {
		index, at := b.findTarget(sel, n, inDistinctOn)
		requireEquality(sel.targets[index].Type(), at)
		sel.distinct, places = append(sel.distinct, index), append(places, at)
	}
	leading := slices.IndexFunc(sel.order, func(o ordering) bool { return !slices.Contains(sel.distinct, o.target) })
	for i, index := range sel.distinct {
		switch {
		case leading >= 0 && !slices.ContainsFunc(sel.order[:leading], func(o ordering) bool { return o.target == index }):
			failf(places[i], sqlerr.InvalidColumnReference, mismatch)
		case !sel.sortsBy(index) && isSortable(sel.targets[index].Type()):
			sel.order = append(sel.order, ordering{target: index})
		}
	}
}
