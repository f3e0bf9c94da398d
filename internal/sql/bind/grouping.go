package bind

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A grouper makes the expressions that stand above an Aggregate read its keys. They were bound to its input's columns,
// since only the whole query tells whether it is grouped, and by what.
type grouper struct {
	*binder
	node *plan.Aggregate
	keys []plan.Expr // as they were bound
	// inputs are the references to the input's columns.
	inputs map[*plan.Ref]*use
	detail string // for the error of an ungrouped column
}

func (sel *selection) isGrouped(s *scope) bool {
	return sel.sets != nil || sel.having != nil || s.aggregateCalls.count > 0
}

// group adds the Aggregate and HAVING, and rewrites the targets and windows.
func (b *binder) group(sel *selection) {
	s := b.scope
	g := &grouper{binder: b, node: &plan.Aggregate{Calls: s.aggregates}, inputs: map[*plan.Ref]*use{}}
	for i := s.firstUse; i < len(b.uses); i++ {
		if u := &b.uses[i]; u.scope == s && u.column != nil {
			g.inputs[u.ref] = u
		}
	}
	g.addKeys(sel)
	g.addGroupings()
	for i := range s.aggregates {
		g.finishOrderedSet(i)
	}
	for i := range sel.targets {
		sel.targets[i].Expr = g.rewrite(sel.targets[i].Expr)
	}
	for _, w := range s.windows {
		w.rewrite(g.rewrite)
	}
	sel.node = g.node
	if sel.having != nil {
		sel.node = &plan.Filter{Input: g.node, Condition: g.rewrite(sel.having)}
	}
}

func (g *grouper) addKeys(sel *selection) {
	for _, index := range sel.groupKeys {
		g.keys = append(g.keys, sel.targets[index].Expr)
	}
	exprs := slices.Clone(g.keys)
	g.node.Input = g.expandSets(sel.node, exprs)
	for i, index := range sel.groupKeys {
		id := g.newColumn(g.labelOf(sel.targets[index].output), exprs[i].Type())
		g.node.Keys = append(g.node.Keys, plan.Computed{ID: id, Expr: exprs[i]})
	}
	if len(sel.sets) > 1 {
		g.node.Sets = sel.sets
	}
}

func (g *grouper) keyIndex(e plan.Expr) int {
	return slices.IndexFunc(g.keys, func(key plan.Expr) bool { return equal(key, e) })
}

func (g *grouper) addGroupings() {
	for _, call := range g.scope.groupings {
		grouping := plan.Grouping{ID: call.id}
		for _, arg := range call.args {
			key := g.keyIndex(arg.Expr)
			if key < 0 {
				failf(arg.at, sqlerr.GroupingError, "arguments to GROUPING must be grouping expressions of the associated query level")
			}
			grouping.Keys = append(grouping.Keys, key)
		}
		g.node.Groupings = append(g.node.Groupings, grouping)
	}
}

// finishOrderedSet computes an ordered-set aggregate's arguments once, for both its Args and its Order.
func (g *grouper) finishOrderedSet(index int) {
	call := g.node.Calls[index]
	if !call.Function.OrderedSet {
		return
	}
	g.detail = "Direct arguments of an ordered-set aggregate must use only grouped columns."
	for i, arg := range call.Direct {
		call.Direct[i] = g.rewrite(arg)
	}
	g.detail = ""
	for i, arg := range call.Args {
		if !isSimple(arg) {
			id := g.newColumn(unnamed, arg.Type())
			g.node.Input = &plan.Project{Input: g.node.Input, Columns: []plan.Computed{{ID: id, Expr: arg}}}
			call.Args[i], call.Order[i].Expr = g.ref(id), g.ref(id)
		}
	}
}

func (g *grouper) rewrite(e plan.Expr) plan.Expr {
	if _, isConst := e.(*plan.Const); isConst && !slices.Contains(g.keys, e) {
		return e
	}
	if key := g.keyIndex(e); key >= 0 {
		return g.ref(g.node.Keys[key].ID)
	}
	switch e := e.(type) {
	case *plan.Ref:
		if u := g.inputs[e]; u != nil {
			return g.ref(g.grouped(u, `column "%s" must appear in the GROUP BY clause or be used in an aggregate function`))
		}
	case *plan.Subquery:
		// The references inside a subquery are the binder's own yet, so they are redirected in place.
		uses := g.subqueries[e]
		for i := uses.from; i < uses.to; i++ {
			if u := &g.uses[i]; u.scope == g.scope && u.column != nil && !u.aggregated {
				u.ref.Column = g.grouped(u, `subquery uses ungrouped column "%s" from outer query`)
			}
		}
	}
	g.grow(1)
	return mapOperands(e, g.rewrite)
}

// grouped returns the column of the Aggregate that stands for a column of its input.
func (g *grouper) grouped(u *use, complaint string) plan.ColumnID {
	if key := g.keyIndex(g.ref(u.column.id)); key >= 0 {
		return g.node.Keys[key].ID
	}
	if !g.groupsByKeyOf(u.column.owner) {
		failAt(u.at, sqlerr.New(sqlerr.GroupingError, complaint, u.column.qualifiedName()).WithDetail("%s", g.detail))
	}
	call := plan.AggregateCall{Function: anyValue, Args: []plan.Expr{g.ref(u.column.id)}}
	if known := slices.IndexFunc(g.node.Calls, func(other plan.AggregateCall) bool { return equalParts(&call, &other) }); known >= 0 {
		return g.node.Calls[known].ID
	}
	call.ID = g.newColumn(u.column.name, call.Args[0].Type())
	g.node.Calls = append(g.node.Calls, call)
	return call.ID
}

// groupsByKeyOf reports whether every grouping set has all the columns of a table's primary key, so that each group
// holds one row of it.
func (g *grouper) groupsByKeyOf(item *rangeItem) bool {
	if item.table == nil || item.table.View != nil {
		return false
	}
	missing := func(position int) bool {
		key := g.keyIndex(g.ref(item.columns[position].id))
		return key < 0 || slices.ContainsFunc(g.node.Sets, func(set []int) bool { return !slices.Contains(set, key) })
	}
	return slices.ContainsFunc(item.table.Indexes, func(index plan.Index) bool {
		return index.Primary && !slices.ContainsFunc(index.Columns, missing)
	})
}
