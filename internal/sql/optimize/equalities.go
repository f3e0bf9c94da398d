package optimize

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

// propagateEqualities concludes b = v from a = v and a = b, where v is the same for all of the region's rows. Each side
// of a join can then use an index. The conclusion also passes into the ON clause of a left, semi or anti join, but never
// out of one.
func (r *region) propagateEqualities() {
	if len(r.members) < 2 {
		return
	}
	var known []restriction
	var fixed plan.ColumnSet
	for _, c := range r.conditions {
		if k, ok := restrictionOf(c.expr, r.columns); ok && k.fixes() && !c.Subquery && !fixed.Has(k.column) {
			known = append(known, k)
			fixed.Add(k.column)
		}
	}
	for i := 0; i < len(known); i++ {
		for _, c := range r.conditions {
			if next, e := follow(known[i], c.expr); e != nil && r.columns.Has(next.column) && !fixed.Has(next.column) {
				known, r.conditions = append(known, next), addConditions(r.conditions, e)
				fixed.Add(next.column)
			}
		}
	}
	for _, m := range r.members {
		for _, c := range m.on {
			for _, k := range known {
				if next, e := follow(k, c.expr); e != nil && m.columns.Has(next.column) {
					m.on = addConditions(m.on, e)
				}
			}
		}
	}
}

// follow applies a known value to an equality between its column and another. The expression is nil if e is not that.
func follow(known restriction, e plan.Expr) (restriction, plan.Expr) {
	call, ok := e.(*plan.Call)
	if !ok || call.Function.Compares != fn.Equal || call.Function.Order != known.order {
		return known, nil
	}
	for side, arg := range call.Args {
		column, isColumn := comparedColumn(arg, known.order)
		other, otherIsColumn := comparedColumn(call.Args[1-side], known.order)
		if isColumn && otherIsColumn && column == known.column {
			concluded := *call // a comparison is nothing but its order, which fits the value too
			concluded.Args, known.column = []plan.Expr{call.Args[1-side], known.value}, other
			return known, &concluded
		}
	}
	return known, nil
}
