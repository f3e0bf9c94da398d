package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

const lateralHint = "You might be able to move the set-returning function into a LATERAL FROM item."

// refuseSets fails if a set-returning function was called since before, in a construct that evaluates lazily.
func (b *binder) refuseSets(before tally, construct string) {
	if at, found := b.scope.setCalls.since(before); found {
		failAt(at, sqlerr.New(sqlerr.FeatureNotSupported, "set-returning functions are not allowed in %s", construct).WithHint(lateralHint))
	}
}

func (b *binder) caseExpr(n *pg.CaseExpr) operand {
	sets := b.scope.setCalls
	var result operand
	if n.Arg == nil {
		result = b.branches(n, func(when *pg.CaseWhen) operand { return b.condition(when.Expr, "CASE/WHEN") })
	} else {
		e := b.share(b.typed(b.expr(n.Arg)), func(subject operand) plan.Expr {
			result = b.branches(n, func(when *pg.CaseWhen) operand {
				return b.require(b.binary(symbol("=", when.Location), subject, b.expr(when.Expr)), types.Bool, "CASE/WHEN")
			})
			return result.Expr
		})
		result.Expr = e
	}
	b.refuseSets(sets, "CASE")
	return result
}

func (b *binder) branches(n *pg.CaseExpr, condition func(*pg.CaseWhen) operand) operand {
	c := &plan.Case{Whens: make([]plan.When, len(n.Args))}
	// ELSE comes first: it has the first say in the common type.
	results := make([]operand, 1+len(n.Args))
	for i, arg := range n.Args {
		when := arg.GetCaseWhen()
		c.Whens[i].Condition = condition(when).Expr
		results[1+i] = b.expr(when.Result)
	}
	results[0] = computed(null(types.Unknown), nowhere)
	if n.Defresult != nil {
		results[0] = b.expr(n.Defresult)
	}
	c.T = b.commonType(results, "CASE")
	results[0] = b.toCommon(results[0], c.T, "CASE/ELSE")
	c.Else = results[0].Expr
	for i := range c.Whens {
		results[1+i] = b.toCommon(results[1+i], c.T, "CASE/WHEN")
		c.Whens[i].Result = results[1+i].Expr
	}
	return operand{Expr: c, modifier: commonModifier(results), at: n.Location}
}

func (b *binder) coalesce(n *pg.CoalesceExpr) operand {
	sets := b.scope.setCalls
	args := b.exprs(n.Args)
	t, modifier := b.unify(args, "COALESCE")
	b.refuseSets(sets, "COALESCE")
	return operand{Expr: &plan.Coalesce{Typed: plan.Typed{T: t}, Args: exprsOf(args)}, modifier: modifier, at: n.Location}
}

func (b *binder) extreme(n *pg.MinMaxExpr) operand {
	e := &plan.Extreme{Greatest: n.Op == pg.MinMaxOp_IS_GREATEST}
	construct := "LEAST"
	if e.Greatest {
		construct = "GREATEST"
	}
	args := b.exprs(n.Args)
	t, modifier := b.unify(args, construct)
	if !isSortable(t) {
		failf(nowhere, sqlerr.UndefinedFunction, "could not identify a comparison function for type %s", t.SQLName)
	}
	e.T, e.Args = t, exprsOf(args)
	return operand{Expr: e, modifier: modifier, at: n.Location}
}

// nullIf has the type to which = converts its first argument.
func (b *binder) nullIf(n *pg.A_Expr) operand {
	left, right := b.expr(n.Lexpr), b.expr(n.Rexpr)
	op := b.symbolOf(n.Name, n.Location)
	chosen := b.chooseOperator(op, left.Type(), right.Type())
	left = b.coerceArg(left, chosen.args[0])
	e := b.share(left, func(value operand) plan.Expr {
		equal := b.applyOperator(op, chosen, value, right)
		requireYieldsBoolean(equal, "NULLIF", n.Location)
		return &plan.Case{Typed: plan.Typed{T: value.Type()}, Whens: []plan.When{{Condition: equal, Result: null(value.Type())}}, Else: value.Expr}
	})
	return operand{Expr: e, modifier: left.modifier, at: n.Location}
}

func requireYieldsBoolean(equal *plan.Call, construct string, at location) {
	if equal.T != types.Bool {
		failf(at, sqlerr.DatatypeMismatch, "%s requires = operator to yield boolean", construct)
	}
}
