package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// As in PostgreSQL.
const (
	maxGroupingSets = 4096
	maxCubeElements = 12
)

// A groupingSet lists indexes into selection.groupKeys.
type groupingSet = []int

// groupBy binds the keys, and multiplies out the grouping sets.
func (b *binder) groupBy(sel *selection, n *pg.SelectStmt) {
	if len(n.GroupClause) == 0 {
		return
	}
	sets := []groupingSet{{}}
	for _, item := range n.GroupClause {
		factor := b.groupingSets(sel, item)
		checkSetCount(len(sets) * len(factor))
		product := make([]groupingSet, 0, len(sets)*len(factor))
		for _, set := range sets {
			for _, more := range factor {
				product = append(product, union(set, more))
			}
		}
		sets = product
	}
	for _, set := range sets {
		if !n.GroupDistinct || !slices.ContainsFunc(sel.sets, func(other groupingSet) bool { return slices.Equal(set, other) }) {
			sel.sets = append(sel.sets, set)
		}
	}
}

func checkSetCount(n int) {
	if n > maxGroupingSets {
		failf(nowhere, sqlerr.StatementTooComplex, "too many grouping sets present (maximum %d)", maxGroupingSets)
	}
}

func union(sets ...groupingSet) groupingSet {
	all := slices.Concat(sets...)
	slices.Sort(all)
	return slices.Compact(all)
}

// groupingSets returns the sets that one item of GROUP BY stands for.
func (b *binder) groupingSets(sel *selection, n *pg.Node) []groupingSet {
	item := n.GetGroupingSet()
	if item == nil {
		return []groupingSet{b.groupKeys(sel, n)}
	}
	var sets, elements []groupingSet
	for _, element := range item.Content {
		elements = append(elements, b.groupingSets(sel, element)...)
		checkSetCount(len(elements))
	}
	switch item.Kind {
	case pg.GroupingSetKind_GROUPING_SET_SETS:
		return elements
	case pg.GroupingSetKind_GROUPING_SET_CUBE:
		if len(elements) > maxCubeElements {
			failf(item.Location, sqlerr.TooManyColumns, "CUBE is limited to %d elements", maxCubeElements)
		}
		sets = []groupingSet{{}}
		for _, element := range slices.Backward(elements) {
			with := make([]groupingSet, len(sets))
			for i, set := range sets {
				with[i] = union(element, set)
			}
			sets = slices.Concat(with, sets)
		}
	default: // ROLLUP, and (), which is the ROLLUP of nothing
		for n := len(elements); n >= 0; n-- {
			sets = append(sets, union(elements[:n]...))
		}
	}
	return sets
}

// groupKeys binds an expression, or a bracketed list of them.
func (b *binder) groupKeys(sel *selection, n *pg.Node) groupingSet {
	if row := n.GetRowExpr(); row.GetRowFormat() == pg.CoercionForm_COERCE_IMPLICIT_CAST {
		var set groupingSet
		for _, arg := range row.Args {
			set = union(set, b.groupKeys(sel, arg))
		}
		return set
	}
	index, at := b.findTarget(sel, n, inGroupBy)
	t := &sel.targets[index]
	requireEquality(t.Type(), at)
	key := slices.IndexFunc(sel.groupKeys, func(other int) bool { return equal(sel.targets[other].Expr, t.Expr) })
	if key < 0 {
		key, sel.groupKeys = len(sel.groupKeys), append(sel.groupKeys, index)
	}
	return groupingSet{key}
}
