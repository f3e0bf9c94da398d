package optimize

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

// A pruner visits each node after everything that can read its columns. It folds only the expressions that stay, so one
// that nobody reads cannot fail.
type pruner struct {
	o           *optimizer
	read        plan.ColumnSet
	sawSubquery bool

	ownExprs, inputs, operands plan.Rewriter
}

func newPruner(o *optimizer) *pruner {
	p := &pruner{o: o}
	p.ownExprs = plan.Rewriter{Expr: p.expr, Column: p.column}
	p.inputs = plan.Rewriter{Node: p.node}
	p.operands = plan.Rewriter{Expr: p.mark}
	return p
}

func (p *pruner) column(id plan.ColumnID) plan.ColumnID {
	p.read.Add(id)
	return id
}

func (p *pruner) expr(e plan.Expr) plan.Expr { return p.mark(p.o.fold(e)) }

func (p *pruner) mark(e plan.Expr) plan.Expr {
	switch e := p.operands.OfExpr(e).(type) {
	case *plan.Ref:
		p.read.Add(e.Column)
		return e
	case *plan.Subquery:
		p.sawSubquery = true
		pruned := *e
		if e.Kind == plan.ExistsSubquery {
			pruned.Input = existenceOf(e.Input)
		}
		pruned.Input = p.node(pruned.Input)
		return &pruned
	default:
		return e
	}
}

// existenceOf strips the steps that cannot change whether there are rows.
func existenceOf(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Project:
		return existenceOf(n.Input)
	case *plan.Sort:
		return existenceOf(n.Input)
	case *plan.Unique:
		return existenceOf(n.Input)
	case *plan.Limit:
		if count, ok := n.Count.(*plan.Const); ok && n.Offset == nil && count.Value.Int() > 0 {
			return existenceOf(n.Input)
		}
	}
	return n
}

// needed reports whether a column must be computed, from those expressions.
func (p *pruner) needed(id plan.ColumnID, from ...plan.Expr) bool {
	return p.read.Has(id) || plan.NeedsOf(from...).Volatile
}

func (p *pruner) node(n plan.Node) plan.Node {
	switch old := n.(type) {
	case *plan.Scan:
		scan := *old
		scan.Columns = keep(old.Columns, func(c plan.ScanColumn) bool { return p.read.Has(c.ID) })
		return &scan
	case *plan.Project:
		columns := keep(old.Columns, func(c plan.Computed) bool { return p.needed(c.ID, c.Expr) })
		if len(columns) == 0 {
			return p.node(old.Input)
		}
		n = &plan.Project{Input: old.Input, Columns: columns}
	case *plan.Aggregate:
		aggregate := *old
		aggregate.Calls = keep(old.Calls, func(c plan.AggregateCall) bool { return p.needed(c.ID, c.Args...) })
		n = &aggregate
	case *plan.Window:
		window := *old
		if window.Calls = keep(old.Calls, func(c plan.WindowCall) bool { return p.needed(c.ID, c.Args...) }); len(window.Calls) == 0 {
			return p.node(old.Input)
		}
		n = &window
	case *plan.SetOp:
		n = p.narrow(old)
	case *plan.Join:
		return p.join(old)
	}
	return p.inputs.OfNode(p.ownExprs.OfNode(n))
}

// narrow drops the columns of a UNION ALL that nobody reads.
func (p *pruner) narrow(n *plan.SetOp) *plan.SetOp {
	if n.Kind != plan.Union || !n.All {
		return n
	}
	narrowed := &plan.SetOp{Kind: n.Kind, All: true, Left: plan.Branch{Input: n.Left.Input}, Right: plan.Branch{Input: n.Right.Input}}
	for i, id := range n.Columns {
		if p.read.Has(id) {
			narrowed.Columns = append(narrowed.Columns, id)
			narrowed.Left.Columns = append(narrowed.Left.Columns, n.Left.Columns[i])
			narrowed.Right.Columns = append(narrowed.Right.Columns, n.Right.Columns[i])
		}
	}
	return narrowed
}

func (p *pruner) join(n *plan.Join) plan.Node {
	if n.Kind == plan.LeftJoin && p.changesNothing(n) {
		return p.node(n.Left)
	}
	joined := *n
	if n.Condition != nil {
		joined.Condition = p.expr(n.Condition)
	}
	joined.Right = p.node(n.Right) // first, since it may read the left side
	joined.Left = p.node(n.Left)
	return &joined
}

// changesNothing reports whether a left join adds no column that is read, and repeats no row.
func (p *pruner) changesNothing(n *plan.Join) bool {
	columns := plan.ColumnsOf(n.Right)
	return !columns.Meets(p.read) &&
		uniqueOn(n.Right, fixedBy(plan.Conjuncts(nil, n.Condition), columns)) &&
		!plan.NeedsOfNode(n.Right).Volatile && !plan.NeedsOf(n.Condition).Volatile
}

// keep returns the items that are wanted, and leaves list as it is.
func keep[T any](list []T, wanted func(T) bool) []T {
	first := slices.IndexFunc(list, func(item T) bool { return !wanted(item) })
	if first < 0 {
		return list
	}
	kept := list[:first:first]
	for _, item := range list[first+1:] {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// split parts a list in two, each in the old order.
func split[T any](list []T, first func(T) bool) (yes, no []T) {
	for _, item := range list {
		if first(item) {
			yes = append(yes, item)
		} else {
			no = append(no, item)
		}
	}
	return yes, no
}
