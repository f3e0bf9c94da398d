package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A side is one operand of a comparison. A row constructor stays apart as its fields, because two of them are compared
// field by field, each pair with its own operator.
type side struct {
	values []operand
	isRow  bool
	at     location
}

func (b *binder) side(n *pg.Node) side {
	if row := n.GetRowExpr(); row != nil {
		return side{values: b.rowFields(row), isRow: true, at: row.Location}
	}
	o := b.expr(n)
	return side{values: []operand{o}, at: o.at}
}

func (b *binder) whole(s side) operand {
	if s.isRow {
		return b.makeRow(s.values, s.at)
	}
	return s.values[0]
}

func (b *binder) shareSide(s side, body func(side) plan.Expr) plan.Expr {
	return b.shareAll(s.values, func(values []operand) plan.Expr { return body(side{values, s.isRow, s.at}) })
}

func (b *binder) compare(op operatorName, left, right side) operand {
	if left.isRow && right.isRow {
		return computed(b.compareRows(op, left.values, right.values), left.at)
	}
	return b.binary(op, b.whole(left), b.whole(right))
}

// test is compare where the result must be boolean.
func (b *binder) test(op operatorName, left, right side, construct string) plan.Expr {
	return b.require(b.compare(op, left, right), types.Bool, construct).Expr
}

func checkRowLengths(left, right []operand, at location) {
	if len(left) != len(right) {
		failf(at, sqlerr.SyntaxError, "unequal number of entries in row expressions")
	}
}

func (b *binder) compareRows(op operatorName, left, right []operand) plan.Expr {
	checkRowLengths(left, right, op.at)
	if len(left) == 0 {
		failf(op.at, sqlerr.FeatureNotSupported, "cannot compare rows of zero length")
	}
	switch op.name {
	case "<", "<=", ">", ">=":
		return b.orderRows(op, left, right)
	}
	pairs := make([]plan.Expr, len(left))
	for i := range left {
		pairs[i] = b.compareFields(op, left[i], right[i])
	}
	if op.name == "<>" {
		return anyOf(pairs...)
	}
	if op.name != "=" && len(pairs) > 1 {
		failAt(op.at, sqlerr.New(sqlerr.FeatureNotSupported, "could not determine interpretation of row comparison operator %s", op.name).
			WithHint("Row comparison operators must be associated with btree operator families."))
	}
	return allOf(pairs...)
}

func (b *binder) compareFields(op operatorName, left, right operand) plan.Expr {
	result := b.binary(op, left, right)
	if result.Type() != types.Bool {
		failf(op.at, sqlerr.DatatypeMismatch, "row comparison operator must yield type boolean, not type %s", result.Type().SQLName)
	}
	return result.Expr
}

// orderRows lets the first pair that differs decide: (a, b) <= (x, y) is a < x OR a = x AND b <= y.
func (b *binder) orderRows(op operatorName, left, right []operand) plan.Expr {
	if len(left) == 1 {
		return b.compareFields(op, left[0], right[0])
	}
	return b.shareAll([]operand{left[0], right[0]}, func(pair []operand) plan.Expr {
		return anyOf(
			b.compareFields(symbol(op.name[:1], op.at), pair[0], pair[1]),
			allOf(b.compareFields(symbol("=", op.at), pair[0], pair[1]), b.orderRows(op, left[1:], right[1:])))
	})
}

func (b *binder) distinctFrom(n *pg.A_Expr) operand {
	negated := n.Kind == pg.A_Expr_Kind_AEXPR_NOT_DISTINCT
	left, right := b.side(n.Lexpr), b.side(n.Rexpr)
	at := leftmost(left.at, n.Location)
	var distinct plan.Expr
	switch {
	case n.Rexpr.GetAConst().GetIsnull():
		return computed(b.distinctFromNull(b.whole(left), negated), at)
	case n.Lexpr.GetAConst().GetIsnull():
		return computed(b.distinctFromNull(b.whole(right), negated), at)
	case left.isRow && right.isRow:
		checkRowLengths(left.values, right.values, n.Location)
		pairs := []plan.Expr{constant(types.Bool, types.NewBool(false))}
		for i := range left.values {
			pairs = append(pairs, b.distinctPair(left.values[i], right.values[i], n.Location))
		}
		distinct = anyOf(pairs...)
	default:
		distinct = b.distinctPair(b.whole(left), b.whole(right), n.Location)
	}
	if negated {
		distinct = &plan.Not{Arg: distinct}
	}
	return computed(distinct, at)
}

func (b *binder) distinctPair(left, right operand, at location) plan.Expr {
	op := symbol("=", at)
	equal := b.applyOperator(op, b.chooseOperator(op, left.Type(), right.Type()), left, right)
	requireYieldsBoolean(equal, "IS DISTINCT FROM", at)
	return &plan.Distinct{Equal: equal}
}

// distinctFromNull needs no = operator. Unlike IS NULL, it does not look inside a record.
func (b *binder) distinctFromNull(o operand, negated bool) plan.Expr {
	switch {
	case isRecord(o.Type()) && negated:
		return &plan.Not{Arg: b.distinctFromNull(o, false)}
	case isRecord(o.Type()):
		return b.distinctPair(o, computed(null(types.Record), nowhere), o.at)
	case negated:
		return &plan.Is{Arg: o.Expr, Test: plan.IsNull}
	}
	return &plan.Is{Arg: o.Expr, Test: plan.IsNotNull}
}

func (b *binder) between(n *pg.A_Expr) operand {
	bounds := n.Rexpr.GetList().Items
	subject, low, high := b.side(n.Lexpr), b.side(bounds[0]), b.side(bounds[1])
	lower, upper, both, either := ">=", "<=", allOf, anyOf
	if n.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN || n.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM {
		lower, upper, both, either = "<", ">", anyOf, allOf
	}
	bound := func(name string, subject, limit side) plan.Expr {
		subject.values[0], limit.values[0] = b.refreshed(subject.values[0]), b.refreshed(limit.values[0])
		return b.test(symbol(name, n.Location), subject, limit, "AND")
	}
	if len(subject.values) == 0 || len(low.values) == 0 || len(high.values) == 0 {
		failf(n.Location, sqlerr.FeatureNotSupported, "cannot compare rows of zero length")
	}
	e := b.shareSide(subject, func(x side) plan.Expr {
		if n.Kind == pg.A_Expr_Kind_AEXPR_BETWEEN || n.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN {
			return both(bound(lower, x, low), bound(upper, x, high))
		}
		return b.shareSide(low, func(low side) plan.Expr {
			return b.shareSide(high, func(high side) plan.Expr {
				return either(both(bound(lower, x, low), bound(upper, x, high)), both(bound(lower, x, high), bound(upper, x, low)))
			})
		})
	})
	return computed(e, leftmost(subject.at, n.Location))
}

// inList compares with one array of the items that read no column of this query, if they have a common type, and with
// each of the others in turn.
func (b *binder) inList(n *pg.A_Expr) operand {
	op := b.symbolOf(n.Name, n.Location)
	negated, combine := op.name == "<>", anyOf
	if negated {
		combine = allOf
	}
	subject := b.side(n.Lexpr)
	items := n.Rexpr.GetList().Items
	var all, varying []side
	fixed := make([]operand, 0, len(items))
	for _, item := range items {
		mark := len(b.uses)
		s := b.side(item)
		if all = append(all, s); s.isRow || b.localUse(mark) != nil {
			varying = append(varying, s)
		} else {
			fixed = append(fixed, s.values[0])
		}
	}
	array, hasArray := b.inArray(subject, fixed)
	if !hasArray {
		varying = all
	}
	tests := func(x side) plan.Expr {
		var tests []plan.Expr
		if hasArray {
			tests = append(tests, b.quantified(op, negated, x.values[0], array).Expr)
		}
		for _, item := range varying {
			tests = append(tests, b.test(op, x, item, "IN"))
		}
		return combine(tests...)
	}
	at := leftmost(subject.at, n.Location)
	if len(items) == 1 || len(varying) == 0 {
		return computed(tests(subject), at)
	}
	return computed(b.shareSide(subject, tests), at)
}

func (b *binder) inArray(subject side, items []operand) (_ operand, ok bool) {
	if subject.isRow || len(items) < 2 {
		return operand{}, false
	}
	common := b.tryCommon(append(typesOf(subject.values), typesOf(items)...))
	if common == nil || common.Array == nil || isRecord(common) {
		return operand{}, false
	}
	for i, item := range items {
		items[i] = b.toCommon(item, common, "IN")
	}
	return computed(makeArray(common.Array, items), nowhere), true
}
