package bind

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func isSetCall(e plan.Expr) bool {
	call, isCall := e.(*plan.Call)
	return isCall && call.Function.Set != nil
}

// returnsSet reports whether e calls a set-returning function, other than in a subquery.
func returnsSet(e plan.Expr) bool {
	found := isSetCall(e)
	mapOperands(e, func(operand plan.Expr) plan.Expr {
		found = found || returnsSet(operand)
		return operand
	})
	return found
}

// expandSets moves the set-returning calls of exprs into Expand nodes above input, and leaves references in their
// place. Calls advance together, unless one is another's argument.
func (b *binder) expandSets(input plan.Node, exprs []plan.Expr) plan.Node {
	if b.scope.setCalls.count == 0 {
		return input
	}
	x := expander{binder: b}
	for i, e := range exprs {
		if returnsSet(e) {
			exprs[i], _ = x.extract(e)
		}
	}
	for _, calls := range x.levels {
		input = &plan.Expand{Input: input, Calls: calls}
	}
	return input
}

type expander struct {
	*binder
	levels [][]plan.SetCall // from the innermost calls outwards
}

// extract also returns how many levels of calls e holds.
func (x *expander) extract(e plan.Expr) (_ plan.Expr, levels int) {
	e = mapOperands(e, func(operand plan.Expr) plan.Expr {
		operand, inner := x.extract(operand)
		levels = max(levels, inner)
		return operand
	})
	if !isSetCall(e) {
		return e, levels
	}
	if levels == len(x.levels) {
		x.levels = append(x.levels, nil)
	}
	calls := x.levels[levels]
	known := slices.IndexFunc(calls, func(other plan.SetCall) bool { return x.volatileCalls == 0 && equal(e, other.Expr) })
	if known < 0 {
		known, x.levels[levels] = len(calls), append(calls, x.setCall(e))
	}
	return x.valueOf(x.levels[levels][known]), levels + 1
}

// setCall gives columns to the values of e's rows: one for each output of a set-returning function, or else one.
func (b *binder) setCall(e plan.Expr) plan.SetCall {
	name := unnamed
	if call, isCall := e.(*plan.Call); isCall {
		if name = call.Function.Name; isSetCall(e) && len(call.Function.Outputs) > 1 {
			return plan.SetCall{Expr: e, Columns: b.fieldColumns(call.T.Fields)}
		}
	}
	return plan.SetCall{Expr: e, Columns: []plan.ColumnID{b.newColumn(name, e.Type())}}
}

func (b *binder) fieldColumns(fields []types.Field) []plan.ColumnID {
	ids := make([]plan.ColumnID, len(fields))
	for i, f := range fields {
		ids[i] = b.newColumn(f.Name, f.Type)
	}
	return ids
}

// valueOf reads the current row of a call as one value.
func (b *binder) valueOf(call plan.SetCall) plan.Expr {
	if len(call.Columns) == 1 {
		return b.ref(call.Columns[0])
	}
	row := &plan.MakeRow{Typed: plan.Typed{T: call.Expr.Type()}}
	for _, id := range call.Columns {
		row.Fields = append(row.Fields, b.ref(id))
	}
	if b.scope.setCalls.count == 1 {
		return row
	}
	// Beside a longer call the columns are filled with NULL, and then so is the record.
	ended := plan.When{Condition: &plan.Is{Arg: row, Test: plan.IsNull}, Result: null(row.T)}
	return &plan.Case{Typed: row.Typed, Whens: []plan.When{ended}, Else: row}
}
