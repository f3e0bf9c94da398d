package optimize

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

// A region is a tree of joins, filters and projections, taken apart so that it can be put together in a better order.
//
// The right side of a left, semi or anti join is a member like the others, but has its own conditions and comes after
// the members that they read. Computed columns wait until something needs them, so they are computed for as few rows
// as can be.
type region struct {
	o          *optimizer
	members    []*member
	conditions []condition
	columns    plan.ColumnSet // of the members and the definitions
	// definitions has each after those that it reads. copies holds the ones that conditions take in by value.
	definitions []definition
	copies      map[plan.ColumnID]plan.Expr
}

type member struct {
	node    plan.Node
	kind    plan.JoinKind
	columns plan.ColumnSet
	on      []condition // unless it is an inner member
	local   []condition // those that read no other member
}

type definition struct {
	plan.Computed
	reads plan.ColumnSet
}

func (o *optimizer) placeRegion(n plan.Node, conditions []condition) plan.Node {
	r := &region{o: o}
	r.gather(n, nonNullUnder(conditions))
	r.require(conditions)
	r.propagateEqualities()

	gate, rest := split(r.conditions, func(c condition) bool { return !c.Columns.Meets(r.columns) })
	if slices.ContainsFunc(gate, isNeverTrue) {
		return &plan.Values{Columns: slices.Collect(plan.ColumnsOf(n).All())}
	}
	r.conditions = rest
	r.localize()
	placed := r.assemble()
	if len(gate) > 0 {
		placed = &plan.Gate{Input: placed, Condition: conjunction(gate)}
	}
	return placed
}

// isNeverTrue relies on addConditions, which leaves out the constant that is true.
func isNeverTrue(c condition) bool {
	_, known := c.expr.(*plan.Const)
	return known
}

func nonNullUnder(conditions []condition) (columns plan.ColumnSet) {
	for _, c := range conditions {
		addNonNull(&columns, c.expr)
	}
	return columns
}

// gather takes n apart. Rows in which one of the nonNull columns is NULL will be dropped above it.
func (r *region) gather(n plan.Node, nonNull plan.ColumnSet) {
	switch n := n.(type) {
	case *plan.Filter:
		if r.gatherUnder(n.Condition, nonNull, n.Input) {
			return
		}
	case *plan.Project:
		if !hasVolatileColumn(n) {
			r.gatherProject(n, nonNull)
			return
		}
	case *plan.Join:
		switch n = reduce(n, nonNull); {
		case n.Kind == plan.InnerJoin && r.gatherUnder(n.Condition, nonNull, n.Left, n.Right):
			return
		case n.Kind == plan.LeftJoin:
			r.gather(n.Left, nonNull)
			r.gatherNullable(n)
			return
		}
	case *plan.Values:
		if len(r.members) > 0 && len(n.Columns) == 0 && len(n.Rows) == 1 {
			return // joining the row of a SELECT without FROM changes nothing
		}
	}
	r.add(n, plan.InnerJoin, nil)
}

// gatherUnder takes apart the inputs of a condition, unless that is volatile and so must stay where it is.
func (r *region) gatherUnder(e plan.Expr, nonNull plan.ColumnSet, inputs ...plan.Node) bool {
	conditions := addConditions(nil, e)
	if slices.ContainsFunc(conditions, isVolatile) {
		return false
	}
	below := nonNullUnder(conditions)
	below.AddAll(nonNull)
	for _, input := range inputs {
		r.gather(input, below)
	}
	r.require(conditions)
	return true
}

func (r *region) gatherProject(n *plan.Project, nonNull plan.ColumnSet) {
	below := nonNull.Clone()
	for _, c := range n.Columns {
		if nonNull.Has(c.ID) {
			addStrict(&below, c.Expr)
		}
	}
	r.gather(n.Input, below)
	r.define(n.Columns)
}

// gatherNullable adds the right side of a left join. A column that it computes can wait until after the join only if
// the NULLs of a missing partner would make it NULL too.
func (r *region) gatherNullable(n *plan.Join) {
	right, on := n.Right, addConditions(nil, n.Condition)
	var later []plan.Computed
	if p, ok := right.(*plan.Project); ok && !hasVolatileColumn(p) {
		var now []plan.Computed
		inputs, tested := plan.ColumnsOf(p.Input), plan.NeedsOf(n.Condition).Columns
		later, now = split(p.Columns, func(c plan.Computed) bool {
			var strict plan.ColumnSet
			addStrict(&strict, c.Expr)
			return strict.Meets(inputs) && !tested.Has(c.ID)
		})
		right = project(p.Input, now)
	}
	r.add(right, plan.LeftJoin, on)
	r.define(later)
}

// reduce turns an outer join into a simpler one, where the rows that it would fill with NULLs are dropped anyway.
func reduce(n *plan.Join, nonNull plan.ColumnSet) *plan.Join {
	if n.Kind != plan.LeftJoin && n.Kind != plan.FullJoin || nonNull.Empty() {
		return n
	}
	needsLeft := n.Kind == plan.LeftJoin || nonNull.Meets(plan.ColumnsOf(n.Left))
	needsRight := nonNull.Meets(plan.ColumnsOf(n.Right))
	switch {
	case needsLeft && needsRight:
		return &plan.Join{Kind: plan.InnerJoin, Left: n.Left, Right: n.Right, Condition: n.Condition}
	case needsLeft:
		return &plan.Join{Kind: plan.LeftJoin, Left: n.Left, Right: n.Right, Condition: n.Condition}
	case needsRight:
		return &plan.Join{Kind: plan.LeftJoin, Left: n.Right, Right: n.Left, Condition: n.Condition}
	}
	return n
}

func (r *region) add(n plan.Node, kind plan.JoinKind, on []condition) {
	m := &member{node: n, kind: kind, columns: plan.ColumnsOf(n), on: r.o.translate(on, r.copies)}
	r.members = append(r.members, m)
	r.columns.AddAll(m.columns)
}

func (r *region) define(columns []plan.Computed) {
	for _, c := range columns {
		r.definitions = append(r.definitions, definition{c, plan.NeedsOf(c.Expr).Columns})
		r.columns.Add(c.ID)
		if value := substitute(c.Expr, r.copies); mayCopy(value) {
			if r.copies == nil {
				r.copies = map[plan.ColumnID]plan.Expr{}
			}
			r.copies[c.ID] = value
		}
	}
}

// require adds conditions on the rows of what has been gathered.
func (r *region) require(conditions []condition) {
	for _, c := range r.o.translate(conditions, r.copies) {
		if !r.joinSubquery(c) {
			r.conditions = append(r.conditions, c)
		}
	}
}

// joinSubquery makes a member of EXISTS, NOT EXISTS or ANY, if only the subquery's own WHERE reads the region.
func (r *region) joinSubquery(c condition) bool {
	e, kind := c.expr, plan.SemiJoin
	if not, ok := e.(*plan.Not); ok {
		e, kind = not.Arg, plan.AntiJoin
	}
	s, ok := e.(*plan.Subquery)
	if !ok || !c.Columns.Meets(r.columns) || s.Kind != plan.ExistsSubquery && (s.Kind != plan.AnySubquery || kind == plan.AntiJoin) {
		return false
	}
	input, on := s.Input, []condition(nil)
	if f, ok := input.(*plan.Filter); ok {
		input, on = f.Input, addConditions(nil, f.Condition)
	}
	if plan.NeedsOfNode(input).Columns.Meets(r.columns) {
		return false
	}
	// A nested subquery that reads the region is better off where it is: the whole is then memoized.
	if on = addConditions(on, s.Value); slices.ContainsFunc(on, func(c condition) bool { return c.Subquery && c.Columns.Meets(r.columns) }) {
		return false
	}
	r.add(input, kind, on)
	return true
}

// localize hands each member the conditions that it can test by itself.
func (r *region) localize() {
	for _, m := range r.members {
		others := r.columns.Clone()
		others.RemoveAll(m.columns)
		isLocal := func(c condition) bool { return !c.Columns.Meets(others) && !c.Volatile }
		if m.kind == plan.InnerJoin {
			m.local, r.conditions = split(r.conditions, isLocal)
		} else {
			m.local, m.on = split(m.on, isLocal)
		}
	}
}

// underlying returns the columns, and all that their definitions read.
func (r *region) underlying(columns plan.ColumnSet) plan.ColumnSet {
	all := columns.Clone()
	for _, d := range slices.Backward(r.definitions) {
		if all.Has(d.ID) {
			all.AddAll(d.reads)
		}
	}
	return all
}

// provide computes, above n, the definitions that the columns need and that are still waiting.
func (r *region) provide(n plan.Node, columns plan.ColumnSet) plan.Node {
	if len(r.definitions) == 0 {
		return n
	}
	wanted := r.underlying(columns)
	var due []definition
	due, r.definitions = split(r.definitions, func(d definition) bool { return wanted.Has(d.ID) })
	var layer []plan.Computed
	var inLayer plan.ColumnSet
	for _, d := range due {
		if d.reads.Meets(inLayer) {
			n, layer, inLayer = project(n, layer), nil, nil
		}
		layer = append(layer, d.Computed)
		inLayer.Add(d.ID)
	}
	return project(n, layer)
}
