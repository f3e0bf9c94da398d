package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A selection is one SELECT whose clauses are bound, and not yet put together.
type selection struct {
	node    plan.Node
	targets []target
	shown   int // the targets after these serve ORDER BY, GROUP BY or DISTINCT ON alone

	groupKeys []int // indexes into targets, as are distinct and the targets of order
	sets      []groupingSet
	having    plan.Expr
	order     []ordering
	written   int // how many of order ORDER BY gave; DISTINCT ON adds the rest
	distinct  []int
}

// A target is an entry of the select list.
type target struct {
	output
	// Where it calls an aggregate or a window function of its own query, for GROUP BY to refuse.
	aggregateAt, windowAt location
}

// typedQuery binds a query whose unknown literals become text.
func (b *binder) typedQuery(n *pg.SelectStmt) relation { return b.withTypes(b.query(n)) }

// query binds a SELECT, VALUES or set operation in a scope of its own.
func (b *binder) query(n *pg.SelectStmt) relation {
	return b.framed(n, func() relation {
		switch {
		case n.Op != pg.SetOperation_SETOP_NONE:
			return b.ordered(n, b.setOperation(n), "")
		case len(n.ValuesLists) > 0:
			return b.ordered(n, b.values(n.ValuesLists), "*VALUES*")
		}
		return b.selectFrom(n)
	})
}

// framed runs body in a new scope that has n's CTEs.
func (b *binder) framed(n *pg.SelectStmt, body func() relation) relation {
	if n.IntoClause != nil {
		failf(n.IntoClause.Rel.GetLocation(), sqlerr.SyntaxError, "SELECT ... INTO is not allowed here")
	}
	b.descend()
	b.countRelation()
	b.enterScope()
	r := b.with(n.WithClause, body)
	b.checkLocking(n)
	r.firstColumn = b.scope.firstColumn
	b.leaveScope()
	b.ascend()
	return r
}

func (b *binder) selectFrom(n *pg.SelectStmt) relation {
	s := b.scope
	for _, def := range n.WindowClause {
		s.named = append(s.named, def.GetWindowDef())
	}
	sel := &selection{node: b.from(nil, n.FromClause)}
	b.within(inSelect, func() { sel.targets = b.targets(n.TargetList) })
	sel.shown = len(sel.targets)
	sel.node = filtered(sel.node, b.filter(inWhere, n.WhereClause, "WHERE"))
	sel.having = b.filter(inHaving, n.HavingClause, "HAVING")
	b.orderBy(sel, n.SortClause)
	b.groupBy(sel, n)
	b.distinct(sel, n.DistinctClause)
	limit := b.limit(n)
	b.checkNamedWindows()
	if sel.isGrouped(s) {
		b.group(sel)
	}
	sel.node = s.addWindows(sel.node)
	return b.assemble(sel, limit)
}

func (b *binder) targets(list []*pg.Node) []target {
	s := b.scope
	targets := make([]target, 0, len(list))
	for _, item := range list {
		n := item.GetResTarget()
		aggregates, windows := s.aggregateCalls, s.windowCalls
		outputs, isStar := b.expandStar(n.Val)
		if !isStar {
			outputs = []output{{operand: b.expr(n.Val), name: n.Name}}
			if n.Name == "" {
				outputs[0].name = b.columnName(n.Val)
			}
		}
		for _, o := range outputs {
			targets = append(targets, target{o, s.aggregateCalls.after(aggregates), s.windowCalls.after(windows)})
		}
		if len(targets) > maxOutputs {
			failf(nowhere, sqlerr.TooManyColumns, "target lists can have at most %d entries", maxOutputs)
		}
	}
	return targets
}

// ordered applies n's ORDER BY and LIMIT to the result of VALUES, which has an item's name, or of a set operation.
func (b *binder) ordered(n *pg.SelectStmt, r relation, itemName string) relation {
	if len(n.SortClause) == 0 && n.LimitCount == nil && n.LimitOffset == nil {
		return r
	}
	s := b.scope
	s.visible = []entry{s.addItem(&rangeItem{name: itemName, columns: r.asColumns()})}
	sel := &selection{node: r.node, shown: len(r.outputs)}
	for _, o := range r.outputs {
		sel.targets = append(sel.targets, target{o, nowhere, nowhere})
	}
	b.orderBy(sel, n.SortClause)
	if len(sel.targets) > sel.shown && (itemName == "" || s.aggregateCalls.count+s.windowCalls.count > 0) {
		failAt(sel.targets[sel.shown].at, sqlerr.New(sqlerr.FeatureNotSupported, "invalid UNION/INTERSECT/EXCEPT ORDER BY clause").
			WithDetail("Only result column names can be used, not expressions or functions.").
			WithHint("Add the expression/function to every SELECT, or move the UNION into a FROM clause."))
	}
	if itemName == "" {
		s.visible = nil
	}
	return b.assemble(sel, b.limit(n))
}

// assemble adds what follows grouping and windows. A target is computed as late as it can be: after the sort and the
// limit, unless they need it.
func (b *binder) assemble(sel *selection, limit *plan.Limit) relation {
	keys := slices.Clone(sel.distinct)
	for _, o := range sel.order {
		keys = append(keys, o.target)
	}
	hasSets := b.scope.setCalls.count > 0
	if hasSets && (sel.written == 0 || slices.ContainsFunc(keys, func(i int) bool { return returnsSet(sel.targets[i].Expr) })) {
		b.expandTargets(sel)
	}
	b.computeTargets(sel, keys)
	if len(sel.order) > 0 {
		sel.node = &plan.Sort{Input: sel.node, Keys: sel.sortKeys()}
	}
	if len(sel.distinct) > 0 {
		unique := &plan.Unique{Input: sel.node}
		for _, i := range sel.distinct {
			unique.Keys = append(unique.Keys, sel.targets[i].Expr)
		}
		sel.node = unique
	}
	if limit != nil && limit.Ties != nil {
		limit.Ties = sel.sortKeys()[:sel.written]
	}
	if sel.targets = sel.targets[:sel.shown]; hasSets {
		b.expandTargets(sel)
	}
	if limit != nil {
		limit.Input, sel.node = sel.node, limit
	}
	r := relation{node: sel.node, outputs: make([]output, sel.shown), firstColumn: b.scope.firstColumn}
	for i, t := range sel.targets {
		r.outputs[i] = t.output
	}
	return b.settle(r)
}

// computeTargets makes columns of the targets at those indexes.
func (b *binder) computeTargets(sel *selection, indexes []int) {
	var columns []plan.Computed
	for _, i := range indexes {
		t := &sel.targets[i]
		if _, isRef := t.Expr.(*plan.Ref); !isRef {
			id := b.newColumn(t.name, t.Type())
			columns = append(columns, plan.Computed{ID: id, Expr: t.Expr})
			t.Expr = b.ref(id)
		}
	}
	sel.node = project(sel.node, columns)
}

func (b *binder) expandTargets(sel *selection) {
	exprs := make([]plan.Expr, len(sel.targets))
	for i, t := range sel.targets {
		exprs[i] = t.Expr
	}
	sel.node = b.expandSets(sel.node, exprs)
	for i, e := range exprs {
		sel.targets[i].Expr = e
	}
}

// limit returns a Limit without an input, or nil. For WITH TIES, Ties is empty but not nil.
func (b *binder) limit(n *pg.SelectStmt) *plan.Limit {
	if n.LimitCount == nil && n.LimitOffset == nil {
		return nil
	}
	limit := &plan.Limit{Offset: b.rowCount(inOffset, n.LimitOffset), Count: b.rowCount(inLimit, n.LimitCount)}
	if n.LimitOption == pg.LimitOption_LIMIT_OPTION_WITH_TIES {
		if n.LimitCount.GetAConst().GetIsnull() {
			failf(nowhere, sqlerr.InvalidRowCountInLimit, "row count cannot be null in FETCH FIRST ... WITH TIES clause")
		}
		limit.Ties = []plan.SortKey{}
	}
	return limit
}

func (b *binder) rowCount(c *clause, n *pg.Node) plan.Expr {
	if n == nil {
		return nil
	}
	return b.require(b.fixedExpr(c, n, c.name), types.Int8, c.name).Expr
}

// fixedExpr binds an expression that is evaluated once for the query, and so may not read its columns.
func (b *binder) fixedExpr(c *clause, n *pg.Node, construct string) operand {
	mark := len(b.uses)
	o := b.exprIn(c, n)
	if u := b.localUse(mark); u != nil {
		failf(u.at, sqlerr.InvalidColumnReference, "argument of %s must not contain variables", construct)
	}
	return o
}

var lockNames = map[pg.LockClauseStrength]string{
	pg.LockClauseStrength_LCS_FORKEYSHARE:    "FOR KEY SHARE",
	pg.LockClauseStrength_LCS_FORSHARE:       "FOR SHARE",
	pg.LockClauseStrength_LCS_FORNOKEYUPDATE: "FOR NO KEY UPDATE",
	pg.LockClauseStrength_LCS_FORUPDATE:      "FOR UPDATE",
}

// checkLocking refuses FOR UPDATE where PostgreSQL does. Elsewhere it has nothing to do: no other session can write a
// temporary table, and none can write any other.
func (b *binder) checkLocking(n *pg.SelectStmt) {
	s := b.scope
	for _, item := range n.LockingClause {
		lock := item.GetLockingClause()
		refuse := func(when bool, what string) {
			if when {
				failf(nowhere, sqlerr.FeatureNotSupported, "%s is not allowed with %s", lockNames[lock.Strength], what)
			}
		}
		refuse(n.Op != pg.SetOperation_SETOP_NONE, "UNION/INTERSECT/EXCEPT")
		refuse(len(n.DistinctClause) > 0, "DISTINCT clause")
		refuse(len(n.GroupClause) > 0, "GROUP BY clause")
		refuse(n.HavingClause != nil, "HAVING clause")
		refuse(s.aggregateCalls.count > 0, "aggregate functions")
		refuse(s.windowCalls.count > 0, "window functions")
		for _, locked := range lock.LockedRels {
			name := locked.GetRangeVar()
			if !slices.ContainsFunc(s.items, func(item *rangeItem) bool { return item.name == name.Relname }) {
				failf(name.Location, sqlerr.UndefinedTable, `relation "%s" in %s clause not found in FROM clause`,
					name.Relname, lockNames[lock.Strength])
			}
		}
	}
}
