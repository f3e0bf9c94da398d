package optimize

import (
	"cmp"
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A condition is one of the things that must all be true of a row.
type condition struct {
	expr plan.Expr
	plan.Needs
	effort
}

// effort describes the computing of an expression.
type effort struct {
	size int
	// cost counts as PostgreSQL does: one for each function.
	cost    int
	mayFail bool
}

const subqueryCost = 1000

// addConditions appends the conjuncts of e, which may be nil, other than those that are known to be true.
func addConditions(list []condition, e plan.Expr) []condition {
	for _, conjunct := range plan.Conjuncts(nil, e) {
		if known, ok := conjunct.(*plan.Const); !ok || !known.Value.Bool() {
			list = append(list, condition{conjunct, plan.NeedsOf(conjunct), effortOf(conjunct)})
		}
	}
	return list
}

func effortOf(e plan.Expr) (total effort) {
	total.add(e)
	return total
}

func (t *effort) add(e plan.Expr) {
	t.size++
	switch e := e.(type) {
	case *plan.Const, *plan.Param, *plan.Ref:
		return
	case *plan.ViaText:
		t.cost, t.mayFail = t.cost+2, t.mayFail || e.T.Category != types.CategoryString
	case *plan.MakeArray:
		t.mayFail = t.mayFail || e.Nested
	case *plan.Subquery:
		t.cost, t.mayFail = t.cost+subqueryCost, true
	}
	if f := functionOf(e); f != nil {
		t.cost, t.mayFail = t.cost+1, t.mayFail || f.Compares == 0 && !widens(f)
	}
	eachOperand(e, t.add)
}

// widens reports whether f is a cast that every value survives.
func widens(f *fn.Function) bool {
	if len(f.Args) != 1 || f.Name != f.Result.Name {
		return false
	}
	switch from := f.Args[0].Type; from {
	case types.Int2, types.Int4, types.Int8:
		return f.Result == types.Numeric || f.Result == types.Float8 || f.Result.Category == types.CategoryNumeric && f.Result.Length >= from.Length
	}
	return f.Result == types.Text
}

// rank orders the testing of conditions. Those that cannot fail go first, so a failing one sees no more rows than it
// does in PostgreSQL; the others follow in its order, the cheap first and equalities last among equals.
func (c *condition) rank() int {
	switch {
	case c.Volatile:
		return 1 << 30
	case !c.mayFail:
		return 0
	case comparisonOf(c.expr) == fn.Equal:
		return 2*c.cost + 1
	}
	return 2 * c.cost
}

// conjunction returns the expression that tests all of the conditions, or nil if there are none.
func conjunction(list []condition) plan.Expr {
	switch len(list) {
	case 0:
		return nil
	case 1:
		return list[0].expr
	}
	list = slices.Clone(list)
	slices.SortStableFunc(list, func(a, b condition) int { return cmp.Compare(a.rank(), b.rank()) })
	return &plan.And{Args: exprsOf(list)}
}

func exprsOf(list []condition) []plan.Expr {
	exprs := make([]plan.Expr, len(list))
	for i, c := range list {
		exprs[i] = c.expr
	}
	return exprs
}

func isVolatile(c condition) bool { return c.Volatile }

func comparisonOf(e plan.Expr) fn.Comparison {
	if call, ok := e.(*plan.Call); ok {
		return call.Function.Compares
	}
	return 0
}

// comparedColumn returns the column that e is, if its own values are what order compares.
func comparedColumn(e plan.Expr, order types.Order) (plan.ColumnID, bool) {
	switch e := e.(type) {
	case *plan.Relabel:
		return comparedColumn(e.Arg, order)
	case *plan.Ref:
		return e.Column, e.T.Order == order
	}
	return 0, false
}

// A restriction compares a column with a value that does not depend on the column's row.
type restriction struct {
	column   plan.ColumnID
	compares fn.Comparison // with the column on the left
	order    types.Order
	value    plan.Expr
	anyOf    bool // value is an array, and the comparison is = ANY
}

var mirrored = [...]fn.Comparison{
	fn.Equal: fn.Equal, fn.NotEqual: fn.NotEqual,
	fn.Less: fn.Greater, fn.LessOrEqual: fn.GreaterOrEqual, fn.Greater: fn.Less, fn.GreaterOrEqual: fn.LessOrEqual,
}

// restrictionOf reads e as a restriction on one of the columns of a row.
func restrictionOf(e plan.Expr, row plan.ColumnSet) (restriction, bool) {
	call, _ := e.(*plan.Call)
	sides := 2
	if q, ok := e.(*plan.Quantified); ok && !q.All && q.Compare.Function.Compares == fn.Equal {
		call, sides = q.Compare, 1
	}
	if call == nil || call.Function.Compares == 0 {
		return restriction{}, false
	}
	r := restriction{compares: call.Function.Compares, order: call.Function.Order, anyOf: sides == 1}
	for side := range sides {
		if column, ok := comparedColumn(call.Args[side], r.order); ok && row.Has(column) {
			r.column, r.value = column, call.Args[1-side]
			needs := plan.NeedsOf(r.value)
			return r, !needs.Volatile && !needs.Columns.Meets(row)
		}
		r.compares = mirrored[r.compares]
	}
	return restriction{}, false
}

func (r *restriction) fixes() bool { return r.compares == fn.Equal && !r.anyOf }

// fixedBy returns those of a row's columns that the conditions hold to one value.
func fixedBy(conditions []plan.Expr, row plan.ColumnSet) (fixed plan.ColumnSet) {
	for _, e := range conditions {
		if r, ok := restrictionOf(e, row); ok && r.fixes() {
			fixed.Add(r.column)
		}
	}
	return fixed
}

// addNonNull adds the columns of which a NULL keeps the condition from being true.
func addNonNull(columns *plan.ColumnSet, condition plan.Expr) {
	switch e := condition.(type) {
	case *plan.And:
		for _, arg := range e.Args {
			addNonNull(columns, arg)
		}
	case *plan.Or:
		var inSome, notInAll plan.ColumnSet
		parts := make([]plan.ColumnSet, len(e.Args))
		for i, arg := range e.Args {
			addNonNull(&parts[i], arg)
			inSome.AddAll(parts[i])
		}
		for _, part := range parts {
			missing := inSome.Clone()
			missing.RemoveAll(part)
			notInAll.AddAll(missing)
		}
		inSome.RemoveAll(notInAll)
		columns.AddAll(inSome)
	case *plan.Is:
		if e.Test == plan.IsNotNull || e.Test == plan.IsTrue || e.Test == plan.IsFalse {
			addStrict(columns, e.Arg)
		}
	case *plan.Quantified:
		if !e.All {
			addStrict(columns, e.Compare)
		}
	default:
		addStrict(columns, e)
	}
}

// addStrict adds the columns of which a NULL makes e NULL.
func addStrict(columns *plan.ColumnSet, e plan.Expr) {
	switch e := e.(type) {
	case *plan.Ref:
		columns.Add(e.Column)
	case *plan.Call:
		if isStrict(e.Function) {
			for _, arg := range e.Args {
				addStrict(columns, arg)
			}
		}
	case *plan.Not, *plan.Relabel, *plan.ViaText, *plan.Field:
		eachOperand(e, func(arg plan.Expr) { addStrict(columns, arg) })
	}
}
