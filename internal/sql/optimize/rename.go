package optimize

import "github.com/plumbline-db/plumbline/internal/sql/plan"

// A renamer removes computed columns that merely repeat a column of their input, so that keys and indexes show through.
type renamer struct {
	columns   []plan.Column
	originals map[plan.ColumnID]plan.ColumnID
	children  plan.Rewriter
}

func newRenamer(columns []plan.Column) *renamer {
	r := &renamer{columns: columns}
	r.children = plan.Rewriter{Expr: r.expr, Node: r.node, Column: r.column}
	return r
}

func (r *renamer) column(id plan.ColumnID) plan.ColumnID {
	if original, ok := r.originals[id]; ok {
		return original
	}
	return id
}

func (r *renamer) expr(e plan.Expr) plan.Expr {
	if ref, ok := e.(*plan.Ref); ok && r.column(ref.Column) != ref.Column {
		return &plan.Ref{Typed: ref.Typed, Column: r.column(ref.Column)}
	}
	return r.children.OfExpr(e)
}

func (r *renamer) node(n plan.Node) plan.Node {
	n = r.children.OfNode(n)
	p, ok := n.(*plan.Project)
	if !ok {
		return n
	}
	var kept []plan.Computed
	inputs := plan.ColumnsOf(p.Input)
	for _, c := range p.Columns {
		// A copy of an outer column stays: an outer join may make it NULL, and not the original.
		ref, ok := c.Expr.(*plan.Ref)
		if !ok || !inputs.Has(ref.Column) || r.columns[ref.Column].Type != r.columns[c.ID].Type {
			kept = append(kept, c)
			continue
		}
		if r.originals == nil {
			r.originals = map[plan.ColumnID]plan.ColumnID{}
		}
		r.originals[c.ID] = ref.Column
	}
	return project(p.Input, kept)
}

func project(input plan.Node, columns []plan.Computed) plan.Node {
	if len(columns) == 0 {
		return input
	}
	return &plan.Project{Input: input, Columns: columns}
}
