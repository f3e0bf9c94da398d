package optimize

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

// place returns a plan for those of n's rows that meet the conditions, none of which is volatile.
func (o *optimizer) place(n plan.Node, conditions []condition) plan.Node {
	if !o.proceed() {
		return n
	}
	switch n := n.(type) {
	case *plan.Scan:
		return filtered(indexed(n, conditions), conditions)
	case *plan.Filter:
		if volatile, stable := split(addConditions(nil, n.Condition), isVolatile); len(volatile) > 0 {
			input := &plan.Filter{Input: n.Input, Condition: conjunction(stable)}
			return &plan.Filter{Input: o.place(input, conditions), Condition: conjunction(volatile)}
		}
		return o.placeRegion(n, conditions)
	case *plan.Project:
		if hasVolatileColumn(n) {
			return o.placeBelow(n, conditions, notReading(n, n.Input))
		}
		return o.placeRegion(n, conditions)
	case *plan.Join:
		if n.Kind == plan.InnerJoin && plan.NeedsOf(n.Condition).Volatile {
			return o.place(&plan.Filter{Input: &plan.Join{Left: n.Left, Right: n.Right}, Condition: n.Condition}, conditions)
		}
		if n.Kind == plan.FullJoin && reduce(n, nonNullUnder(conditions)).Kind == plan.FullJoin {
			return filtered(o.placeFullJoin(n), conditions)
		}
		return o.placeRegion(n, conditions)
	case *plan.Sort:
		return o.placeBelow(n, conditions, func(condition) bool { return true })
	case *plan.Expand:
		return o.placeBelow(n, conditions, notReading(n, n.Input))
	case *plan.Unique:
		return o.placeBelow(n, conditions, readingOnly(n, n.Keys))
	case *plan.Window:
		return o.placeBelow(n, conditions, readingOnly(n, n.Partition))
	case *plan.Aggregate:
		return o.placeAggregate(n, conditions)
	case *plan.SetOp:
		return o.placeSetOp(n, conditions)
	case *plan.With:
		with := *n
		with.Table.Input, with.Body = o.place(n.Table.Input, nil), o.place(n.Body, conditions)
		return &with
	}
	return o.placeBelow(n, conditions, func(condition) bool { return false })
}

func hasVolatileColumn(n *plan.Project) bool {
	return slices.ContainsFunc(n.Columns, func(c plan.Computed) bool { return plan.NeedsOf(c.Expr).Volatile })
}

// placeBelow gives n's inputs the conditions that may pass n, and tests the others above it.
func (o *optimizer) placeBelow(n plan.Node, conditions []condition, passes func(condition) bool) plan.Node {
	below, above := split(conditions, passes)
	inputs := plan.Rewriter{Node: func(input plan.Node) plan.Node { return o.place(input, below) }}
	return filtered(inputs.OfNode(n), above)
}

// notReading accepts the conditions that read no column that n adds to its input.
func notReading(n, input plan.Node) func(condition) bool {
	added := plan.ColumnsOf(n)
	added.RemoveAll(plan.ColumnsOf(input))
	return func(c condition) bool { return !c.Columns.Meets(added) }
}

// readingOnly accepts the conditions that read no column of n but those that are among the keys.
func readingOnly(n plan.Node, keys []plan.Expr) func(condition) bool {
	others := plan.ColumnsOf(n)
	others.RemoveAll(plainColumns(keys))
	return func(c condition) bool { return !c.Columns.Meets(others) }
}

func plainColumns(exprs []plan.Expr) (columns plan.ColumnSet) {
	for _, e := range exprs {
		if ref, ok := e.(*plan.Ref); ok {
			columns.Add(ref.Column)
		}
	}
	return columns
}

// translate restates conditions in other columns.
func (o *optimizer) translate(conditions []condition, values map[plan.ColumnID]plan.Expr) (translated []condition) {
	for _, c := range conditions {
		if e := substitute(c.expr, values); e != c.expr {
			translated = addConditions(translated, o.fold(e))
		} else {
			translated = append(translated, c)
		}
	}
	return translated
}

// largestCopied bounds the expressions that are copied into conditions, which could otherwise double at each level.
const largestCopied = 64

func mayCopy(e plan.Expr) bool {
	needs := plan.NeedsOf(e)
	return !needs.Volatile && !needs.Subquery && effortOf(e).size <= largestCopied
}

// placeAggregate tests conditions on the keys before grouping. A set without keys has a row even if its input has none.
func (o *optimizer) placeAggregate(n *plan.Aggregate, conditions []condition) plan.Node {
	keys, others := map[plan.ColumnID]plan.Expr{}, plan.ColumnsOf(n)
	for _, key := range n.Keys {
		if len(conditions) > 0 && n.Sets == nil && mayCopy(key.Expr) {
			keys[key.ID] = key.Expr
			others.RemoveAll(plan.SetOf(key.ID))
		}
	}
	below, above := split(conditions, func(c condition) bool {
		return len(keys) > 0 && !c.Subquery && !c.Columns.Meets(others) && c.size <= largestCopied
	})
	aggregate := *n
	aggregate.Input = o.place(n.Input, o.translate(below, keys))
	return filtered(&aggregate, above)
}

// placeSetOp tests conditions in both branches. One that may fail stays above all but a UNION, since the other
// operators may remove the row on which it would.
func (o *optimizer) placeSetOp(n *plan.SetOp, conditions []condition) plan.Node {
	below, above := split(conditions, func(c condition) bool { return !c.Subquery && (n.Kind == plan.Union || !c.mayFail) })
	combined := *n
	for _, branch := range []*plan.Branch{&combined.Left, &combined.Right} {
		values := map[plan.ColumnID]plan.Expr{}
		for i, id := range n.Columns {
			values[id] = &plan.Ref{Typed: plan.Typed{T: o.columns[id].Type}, Column: branch.Columns[i]}
		}
		branch.Input = o.place(branch.Input, o.translate(below, values))
	}
	return filtered(&combined, above)
}

func (o *optimizer) placeFullJoin(n *plan.Join) plan.Node {
	keys, rest := hashKeys(addConditions(nil, n.Condition), plan.ColumnsOf(n.Right))
	right := &plan.Hash{Input: o.place(n.Right, nil), Keys: keys}
	return &plan.Join{Kind: plan.FullJoin, Left: o.place(n.Left, nil), Right: right, Condition: conjunction(rest)}
}

// hashKeys takes the equalities between the inner columns and others out of the conditions.
func hashKeys(conditions []condition, inner plan.ColumnSet) (keys []plan.HashKey, rest []condition) {
	for _, c := range conditions {
		if key, ok := plan.AsHashKey(c.expr, inner); ok && !c.Volatile {
			keys = append(keys, key)
		} else {
			rest = append(rest, c)
		}
	}
	return keys, rest
}

// filtered tests conditions on a placed node's rows. If they read outer columns and the node does not, it will be asked
// for the same rows again and again: they are then kept, and found by hash.
func filtered(n plan.Node, conditions []condition) plan.Node {
	if len(conditions) == 0 {
		return n
	}
	columns := plan.ColumnsOf(n)
	correlated := func(c condition) bool { return !c.Columns.Within(columns) }
	if !slices.ContainsFunc(conditions, correlated) {
		return filter(n, conditions)
	}
	if needs := plan.NeedsOfNode(n); !needs.Columns.Empty() || needs.Volatile {
		return filter(n, conditions)
	}
	// What is computed for the hash table is computed for every row, so it must not fail where a condition guards it.
	below, rest := split(conditions, func(c condition) bool { return !correlated(c) && !c.mayFail })
	candidates, above := split(rest, func(c condition) bool { return correlated(c) && (!c.mayFail || len(rest) == 1) })
	keys, unhashed := hashKeys(candidates, columns)
	if len(keys) == 0 && isScan(n) {
		return filter(n, conditions)
	}
	return filter(&plan.Hash{Input: filter(n, below), Keys: keys, Lazy: true}, slices.Concat(unhashed, above))
}

func filter(n plan.Node, conditions []condition) plan.Node {
	if len(conditions) == 0 {
		return n
	}
	return &plan.Filter{Input: n, Condition: conjunction(conditions)}
}

// isScan reports whether n does little more than read rows that already exist.
func isScan(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Filter:
		return isScan(n.Input)
	case *plan.Scan, *plan.IndexScan, *plan.CommonScan, *plan.Values:
		return true
	}
	return false
}
