package optimize

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/exec"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// largestFolded is the size of a function's result above which it is computed in each run, and not kept with the plan.
const largestFolded = 1 << 20

// fold computes the parts of e that are known. As in PostgreSQL an error in one of them is the statement's, unless a
// known condition before it shows that it is never reached. It does not enter a subquery's input.
func (o *optimizer) fold(e plan.Expr) plan.Expr {
	switch e := e.(type) {
	case *plan.Const, *plan.Param, *plan.Ref:
		return e
	case *plan.And:
		return o.foldConnective(e.Args, false)
	case *plan.Or:
		return o.foldConnective(e.Args, true)
	case *plan.Not:
		return negate(o.fold(e.Arg))
	case *plan.Case:
		return o.foldCase(e)
	case *plan.Coalesce:
		return o.foldCoalesce(e)
	case *plan.Let:
		return o.foldLet(e)
	}
	e = o.folding.OfExpr(e)
	if call, ok := e.(*plan.Call); ok && isStrict(call.Function) && slices.ContainsFunc(call.Args, isNull) {
		return constant(e.Type(), types.Null)
	}
	if !isKnown(e, nil) || !o.proceed() {
		return e
	}
	value, err := exec.Evaluate(o.env, e)
	if _, isCall := e.(*plan.Call); err != nil || isCall && value.Size() > largestFolded {
		o.err = err
		return e
	}
	return constant(e.Type(), value)
}

func constant(t *types.Type, v types.Value) *plan.Const {
	return &plan.Const{Typed: plan.Typed{T: t}, Value: v}
}

func isNull(e plan.Expr) bool {
	known, ok := e.(*plan.Const)
	return ok && known.Value.IsNull()
}

func isStrict(f *fn.Function) bool { return f.Scalar != nil && !f.SeesNulls }

// isKnown reports whether e, whose operands are folded, has one value for ever. Within the body of an array's cast, the
// element counts as known.
func isKnown(e plan.Expr, within *plan.MapArray) bool {
	switch e := e.(type) {
	case *plan.Ref:
		return within != nil && e.Column == within.Element
	case *plan.Param, *plan.Subquery:
		return false
	case *plan.MapArray:
		_, known := e.Arg.(*plan.Const)
		return known && isKnown(e.Body, e)
	case *plan.ViaText:
		if !hasFixedText(e.T) || !hasFixedText(e.Arg.Type()) {
			return false
		}
	}
	if f := functionOf(e); f != nil && (f.Volatility != fn.Immutable || f.Scalar == nil) {
		return false
	}
	known := true
	eachOperand(e, func(operand plan.Expr) {
		_, isConst := operand.(*plan.Const)
		known = known && (isConst || within != nil && isKnown(operand, within))
	})
	return known
}

// hasFixedText reports whether no setting changes how a type is written and read.
func hasFixedText(t *types.Type) bool {
	switch t {
	case types.Bool, types.Int2, types.Int4, types.Int8, types.Numeric, types.Oid, types.UUID, types.JSON, types.JSONB, types.Unknown:
		return true
	}
	return t.Category == types.CategoryString
}

// functionOf returns the function that e itself calls, or nil.
func functionOf(e plan.Expr) *fn.Function {
	switch e := e.(type) {
	case *plan.Call:
		return e.Function
	case *plan.Distinct:
		return e.Equal.Function
	case *plan.Quantified:
		return e.Compare.Function
	}
	return nil
}

func eachOperand(e plan.Expr, visit func(plan.Expr)) {
	(&plan.Rewriter{Expr: func(operand plan.Expr) plan.Expr {
		visit(operand)
		return operand
	}}).OfExpr(e)
}

// foldConnective folds an OR, or an AND when decisive is false.
func (o *optimizer) foldConnective(args []plan.Expr, decisive bool) plan.Expr {
	kept := make([]plan.Expr, 0, len(args))
	for _, arg := range args {
		arg = o.fold(arg)
		if known, ok := arg.(*plan.Const); !ok || known.Value.IsNull() {
			kept = append(kept, arg)
		} else if known.Value.Bool() == decisive {
			return known
		}
	}
	switch {
	case len(kept) == 0:
		return constant(types.Bool, types.NewBool(!decisive))
	case len(kept) == 1 || !slices.ContainsFunc(kept, func(e plan.Expr) bool { return !isNull(e) }):
		return kept[0]
	case decisive:
		return &plan.Or{Args: kept}
	}
	return &plan.And{Args: kept}
}

var oppositeTests = map[plan.Test]plan.Test{
	plan.IsNull: plan.IsNotNull, plan.IsNotNull: plan.IsNull,
	plan.IsTrue: plan.IsNotTrue, plan.IsNotTrue: plan.IsTrue,
	plan.IsFalse: plan.IsNotFalse, plan.IsNotFalse: plan.IsFalse,
}

// negate moves NOT inwards where that frees conditions to move by themselves.
func negate(e plan.Expr) plan.Expr {
	switch e := e.(type) {
	case *plan.Const:
		if e.Value.IsNull() {
			return e
		}
		return constant(types.Bool, types.NewBool(!e.Value.Bool()))
	case *plan.Not:
		return e.Arg
	case *plan.Is:
		if e.Arg.Type().OID != types.Record.OID { // a record can be neither null nor not null
			return &plan.Is{Arg: e.Arg, Test: oppositeTests[e.Test]}
		}
	case *plan.Or:
		and := &plan.And{Args: make([]plan.Expr, len(e.Args))}
		for i, arg := range e.Args {
			and.Args[i] = negate(arg)
		}
		return and
	}
	return &plan.Not{Arg: e}
}

func (o *optimizer) foldCase(e *plan.Case) plan.Expr {
	folded, otherwise := &plan.Case{Typed: e.Typed}, e.Else
	for _, when := range e.Whens {
		condition := o.fold(when.Condition)
		if known, ok := condition.(*plan.Const); !ok {
			folded.Whens = append(folded.Whens, plan.When{Condition: condition, Result: o.fold(when.Result)})
		} else if known.Value.Bool() {
			otherwise = when.Result
			break
		}
	}
	if folded.Else = o.fold(otherwise); len(folded.Whens) == 0 {
		return retyped(folded.Else, e.T)
	}
	return folded
}

func (o *optimizer) foldCoalesce(e *plan.Coalesce) plan.Expr {
	folded := &plan.Coalesce{Typed: e.Typed}
	for _, arg := range e.Args {
		if arg = o.fold(arg); isNull(arg) {
			continue
		}
		folded.Args = append(folded.Args, arg)
		if _, known := arg.(*plan.Const); known {
			break
		}
	}
	switch len(folded.Args) {
	case 0:
		return constant(e.T, types.Null)
	case 1:
		return retyped(folded.Args[0], e.T)
	}
	return folded
}

// retyped lets e stand for an expression of a type that holds its values alike.
func retyped(e plan.Expr, t *types.Type) plan.Expr {
	if e.Type() == t {
		return e
	}
	if known, ok := e.(*plan.Const); ok {
		return constant(t, known.Value)
	}
	return &plan.Relabel{Typed: plan.Typed{T: t}, Arg: e}
}

func (o *optimizer) foldLet(e *plan.Let) plan.Expr {
	value := o.fold(e.Value)
	switch value.(type) {
	case *plan.Const, *plan.Param, *plan.Ref:
		if body := substitute(e.Body, map[plan.ColumnID]plan.Expr{e.Column: value}); !plan.NeedsOf(body).Columns.Has(e.Column) {
			return retyped(o.fold(body), e.T)
		}
	}
	return &plan.Let{Typed: e.Typed, Column: e.Column, Value: value, Body: o.fold(e.Body)}
}

// substitute replaces columns by expressions, except in the inputs of subqueries.
func substitute(e plan.Expr, values map[plan.ColumnID]plan.Expr) plan.Expr {
	if len(values) == 0 {
		return e
	}
	var operands plan.Rewriter
	operands.Expr = func(e plan.Expr) plan.Expr {
		if ref, ok := e.(*plan.Ref); ok && values[ref.Column] != nil {
			return values[ref.Column]
		}
		return operands.OfExpr(e)
	}
	return operands.Expr(e)
}
