package bind

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

// unnamed is the name of a column that nothing names.
const unnamed = "?column?"

// A relation is a bound query. Once it is settled, each output is a reference to a column of node, unless it is a
// literal or a parameter whose type a set operation or an INSERT may still choose.
type relation struct {
	node    plan.Node
	outputs []output
	// firstColumn is the first id that the query itself defined.
	firstColumn plan.ColumnID
}

// An output is a column of a query's result.
type output struct {
	operand
	name string
}

// id is the column of a settled output that has a type.
func (o output) id() plan.ColumnID { return o.Expr.(*plan.Ref).Column }

func oneRow() plan.Node { return &plan.Values{Rows: [][]plan.Expr{{}}} }

// settle computes the outputs that have a type. It leaves no two with one id, and none with that of an outer query.
func (b *binder) settle(r relation) relation {
	var columns []plan.Computed
	passed := make([]plan.ColumnID, 0, len(r.outputs))
	for i := range r.outputs {
		o := &r.outputs[i]
		if ref, isRef := o.Expr.(*plan.Ref); isRef && ref.Column >= r.firstColumn && !b.hoisted[ref.Column] && !slices.Contains(passed, ref.Column) {
			passed = append(passed, ref.Column)
		} else if !o.isUnknown() {
			id := b.newColumn(b.labelOf(*o), o.Type())
			columns = append(columns, plan.Computed{ID: id, Expr: o.Expr})
			o.Expr = b.ref(id)
		}
	}
	r.node = project(r.node, columns)
	return r
}

// withTypes makes text of the outputs that are still unknown, and settles them.
func (b *binder) withTypes(r relation) relation {
	if !slices.ContainsFunc(r.outputs, func(o output) bool { return o.isUnknown() }) {
		return r
	}
	for i := range r.outputs {
		r.outputs[i].operand = b.typed(r.outputs[i].operand)
	}
	return b.settle(r)
}

// labelOf names an output's column for EXPLAIN.
func (b *binder) labelOf(o output) string {
	if ref, isRef := o.Expr.(*plan.Ref); isRef && o.name == unnamed {
		return b.columns[ref.Column].Name
	}
	return o.name
}

func project(input plan.Node, columns []plan.Computed) plan.Node {
	if len(columns) == 0 {
		return input
	}
	return &plan.Project{Input: input, Columns: columns}
}

func filtered(input plan.Node, condition plan.Expr) plan.Node {
	if condition == nil {
		return input
	}
	return &plan.Filter{Input: input, Condition: condition}
}

func (r relation) branch() plan.Branch {
	ids := make([]plan.ColumnID, len(r.outputs))
	for i, o := range r.outputs {
		ids[i] = o.id()
	}
	return plan.Branch{Input: r.node, Columns: ids}
}

// asColumns lets names refer to a settled relation's outputs.
func (r relation) asColumns() []column {
	columns := make([]column, len(r.outputs))
	for i, o := range r.outputs {
		columns[i] = column{name: o.name, id: o.id(), modifier: o.modifier, origin: o.origin}
	}
	return columns
}
