package bind

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// An operatorName is an operator as it was written.
type operatorName struct {
	schema, name string
	at           location
}

func symbol(name string, at location) operatorName { return operatorName{name: name, at: at} }

func (b *binder) symbolOf(parts []*pg.Node, at location) operatorName {
	schema, name := splitName(parts, at)
	return operatorName{schema, name, at}
}

func (b *binder) operatorExpr(n *pg.A_Expr) operand {
	switch n.Kind {
	case pg.A_Expr_Kind_AEXPR_OP_ANY, pg.A_Expr_Kind_AEXPR_OP_ALL:
		return b.quantified(b.symbolOf(n.Name, n.Location), n.Kind == pg.A_Expr_Kind_AEXPR_OP_ALL, b.expr(n.Lexpr), b.expr(n.Rexpr))
	case pg.A_Expr_Kind_AEXPR_DISTINCT, pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		return b.distinctFrom(n)
	case pg.A_Expr_Kind_AEXPR_NULLIF:
		return b.nullIf(n)
	case pg.A_Expr_Kind_AEXPR_IN:
		return b.inList(n)
	case pg.A_Expr_Kind_AEXPR_BETWEEN, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN,
		pg.A_Expr_Kind_AEXPR_BETWEEN_SYM, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM:
		return b.between(n)
	}
	op := b.symbolOf(n.Name, n.Location)
	if n.Lexpr == nil {
		arg := b.expr(n.Rexpr)
		return computed(b.applyOperator(op, b.chooseOperator(op, arg.Type()), arg), n.Location)
	}
	if row, link := n.Lexpr.GetRowExpr(), n.Rexpr.GetSubLink(); row != nil && link.GetSubLinkType() == pg.SubLinkType_EXPR_SUBLINK {
		return b.comparedSubquery(plan.ScalarSubquery, op, n.Lexpr, link)
	}
	left, right := b.side(n.Lexpr), b.side(n.Rexpr)
	return computed(b.compare(op, left, right).Expr, leftmost(left.at, n.Location))
}

func (b *binder) binary(op operatorName, left, right operand) operand {
	call := b.applyOperator(op, b.chooseOperator(op, left.Type(), right.Type()), left, right)
	return computed(call, leftmost(left.at, op.at))
}

func (b *binder) applyOperator(op operatorName, chosen resolved, args ...operand) *plan.Call {
	call := &plan.Call{Typed: plan.Typed{T: chosen.result}, Function: chosen.function, Symbol: op.name, Args: make([]plan.Expr, len(args))}
	for i, arg := range args {
		call.Args[i] = b.coerceArg(arg, chosen.args[i]).Expr
	}
	checkRecordComparison(call)
	return call
}

// chooseOperator takes one type for a prefix operator, and otherwise two.
func (b *binder) chooseOperator(op operatorName, actual ...*types.Type) resolved {
	var overloads []*fn.Operator
	if isCatalog(op.schema) {
		overloads = b.Functions.OperatorsNamed(op.name)
	}
	if exact := exactOperator(overloads, actual); exact != nil {
		return b.resolve(candidate{function: exact.Function, args: appendOperandTypes(nil, exact)}, actual)
	}
	candidates := make([]candidate, 0, len(overloads))
	room := make([]*types.Type, 0, 2*len(overloads))
	for _, o := range overloads {
		if len(o.Args) == len(actual) {
			room = appendOperandTypes(room, o)
			candidates = append(candidates, candidate{function: o.Function, args: room[len(room)-len(actual):]})
		}
	}
	if candidates = b.choose(actual, candidates); len(candidates) != 1 {
		b.checkSchema(op.schema, op.at)
		failAt(op.at, b.unresolvedOperator(op, actual, len(candidates) > 1))
	}
	return b.resolve(candidates[0], actual)
}

func appendOperandTypes(list []*types.Type, o *fn.Operator) []*types.Type {
	if o.Left != nil {
		list = append(list, o.Left)
	}
	return append(list, o.Right)
}

// exactOperator takes an unknown operand to have the other's type.
func exactOperator(overloads []*fn.Operator, actual []*types.Type) *fn.Operator {
	var left *types.Type
	right := last(actual)
	if len(actual) == 2 {
		if left = actual[0]; left == types.Unknown {
			left = right
		} else if right == types.Unknown {
			right = left
		}
	}
	for _, o := range overloads {
		if o.Left == left && o.Right == right {
			return o
		}
	}
	return nil
}

func (b *binder) unresolvedOperator(op operatorName, actual []*types.Type, ambiguous bool) *sqlerr.Error {
	text := strings.TrimPrefix(op.schema+"."+op.name, ".") + " " + last(actual).SQLName
	if len(actual) == 2 {
		text = actual[0].SQLName + " " + text
	}
	switch {
	case ambiguous:
		return sqlerr.New(sqlerr.AmbiguousFunction, "operator is not unique: %s", text).
			WithHint("Could not choose a best candidate operator. You might need to add explicit type casts.")
	case isCatalog(op.schema) && b.anyAccepts(postgres().operators[op.name], actual):
		return sqlerr.Unsupported("operator %s", text)
	}
	err := sqlerr.New(sqlerr.UndefinedFunction, "operator does not exist: %s", text)
	if len(actual) == 1 {
		return err.WithHint("No operator matches the given name and argument type. You might need to add an explicit type cast.")
	}
	return err.WithHint("No operator matches the given name and argument types. You might need to add explicit type casts.")
}

// quantified binds left op ANY (array), or ALL.
func (b *binder) quantified(op operatorName, all bool, left, array operand) operand {
	element := types.Unknown
	if !array.isUnknown() {
		if element = array.Type().Elem; element == nil {
			failf(op.at, sqlerr.WrongObjectType, "op ANY/ALL (array) requires array on right side")
		}
	}
	chosen := b.chooseOperator(op, left.Type(), element)
	if chosen.result != types.Bool {
		failf(op.at, sqlerr.WrongObjectType, "op ANY/ALL (array) requires operator to yield boolean")
	}
	compare := &plan.Call{Typed: plan.Typed{T: types.Bool}, Function: chosen.function, Symbol: op.name, Args: []plan.Expr{
		b.coerceArg(left, chosen.args[0]).Expr,
		b.coerceArg(array, arrayOf(chosen.args[1], op.at)).Expr,
	}}
	return computed(&plan.Quantified{All: all, Compare: compare}, leftmost(left.at, op.at))
}
