package optimize

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
)

// noColumn stands for a column of a table that its Scan does not read.
const noColumn plan.ColumnID = -1

// columnAt returns the id that a Scan gives to its table's column at that position.
func columnAt(scan *plan.Scan, position int) plan.ColumnID {
	for _, c := range scan.Columns {
		if c.Index == position {
			return c.ID
		}
	}
	return noColumn
}

// indexed returns the scan through the index that the conditions narrow most, or as it is if they narrow none.
func indexed(scan *plan.Scan, conditions []condition) plan.Node {
	if len(conditions) == 0 || len(scan.Table.Indexes) == 0 {
		return scan
	}
	var restrictions []restriction
	columns := plan.ColumnsOf(scan)
	for _, c := range conditions {
		// The value is computed twice, for the index and for the test, which must not compound in nested subqueries.
		if r, ok := restrictionOf(c.expr, columns); ok && (!c.Subquery || !hasNestedSubquery(r.value)) {
			restrictions = append(restrictions, r)
		}
	}
	var best plan.Node = scan
	bestScore := 0
	for i := range scan.Table.Indexes {
		if lookup, score := lookupIn(scan, i, restrictions); score > bestScore {
			best, bestScore = lookup, score
		}
	}
	return best
}

func hasNestedSubquery(e plan.Expr) bool {
	s, ok := e.(*plan.Subquery)
	nested := ok && plan.NeedsOfNode(s.Input).Subquery
	eachOperand(e, func(operand plan.Expr) { nested = nested || hasNestedSubquery(operand) })
	return nested
}

// What each part of a lookup adds to its score. A value that changes with an outer row counts more: an index that
// ignores it would yield the same rows for each.
const (
	boundScore   = 1
	anyOfScore   = 3
	equalScore   = 4
	varyingScore = 16
	uniqueScore  = 256
)

// lookupIn scores the use of one index. It is 0 if the index is of no use.
func lookupIn(scan *plan.Scan, number int, restrictions []restriction) (_ *plan.IndexScan, score int) {
	index := &scan.Table.Indexes[number]
	lookup := &plan.IndexScan{Scan: scan, Index: number, AnyOf: -1}
	find := func(column plan.ColumnID, points int, fits func(r restriction) bool) plan.Expr {
		i := slices.IndexFunc(restrictions, func(r restriction) bool { return r.column == column && fits(r) })
		if i < 0 {
			return nil
		}
		if score += points; points > boundScore && !plan.NeedsOf(restrictions[i].value).Columns.Empty() {
			score += varyingScore
		}
		return restrictions[i].value
	}
	for i, position := range index.Columns {
		column := columnAt(scan, position)
		value := find(column, equalScore, func(r restriction) bool { return r.fixes() })
		if value == nil && lookup.AnyOf < 0 {
			if value = find(column, anyOfScore, func(r restriction) bool { return r.anyOf }); value != nil {
				lookup.AnyOf = i
			}
		}
		if value != nil {
			lookup.Equal = append(lookup.Equal, value)
			continue
		}
		if !index.Ordered {
			return nil, 0
		}
		lookup.Lower = find(column, boundScore, func(r restriction) bool { return r.compares == fn.Greater || r.compares == fn.GreaterOrEqual })
		lookup.Upper = find(column, boundScore, func(r restriction) bool { return r.compares == fn.Less || r.compares == fn.LessOrEqual })
		return lookup, score
	}
	if index.Unique && lookup.AnyOf < 0 {
		score += uniqueScore
	}
	return lookup, score
}

// findsByIndex reports whether n, given a value for each of the keys and of the fixed columns, finds its rows through an
// index. That index must be unique or use every key: one on a part of them may yield most of the table each time.
func findsByIndex(n plan.Node, keys, fixed plan.ColumnSet) bool {
	switch n := n.(type) {
	case *plan.Scan:
		return slices.ContainsFunc(n.Table.Indexes, func(index plan.Index) bool { return serves(n, index, keys, fixed) })
	case *plan.Filter:
		return findsByIndex(n.Input, keys, withFixed(fixed, n))
	case *plan.Project:
		return findsByIndex(n.Input, keys, fixed)
	case *plan.Join:
		return n.Kind != plan.FullJoin && findsByIndex(n.Left, keys, fixed) || n.Kind == plan.InnerJoin && findsByIndex(n.Right, keys, fixed)
	case *plan.Aggregate:
		var grouped plan.ColumnSet
		for _, key := range n.Keys {
			if ref, ok := key.Expr.(*plan.Ref); ok && keys.Has(key.ID) {
				grouped.Add(ref.Column)
			}
		}
		return n.Sets == nil && grouped.Len() == keys.Len() && findsByIndex(n.Input, grouped, nil)
	case *plan.SetOp:
		inBranch := func(b plan.Branch) bool {
			return findsByIndex(b.Input, renamed(keys, n.Columns, b.Columns), renamed(fixed, n.Columns, b.Columns))
		}
		return inBranch(n.Left) && inBranch(n.Right)
	}
	return false
}

func serves(scan *plan.Scan, index plan.Index, keys, fixed plan.ColumnSet) bool {
	usedKeys, equal := 0, 0
	for _, position := range index.Columns {
		column := columnAt(scan, position)
		if column == noColumn || !keys.Has(column) && !fixed.Has(column) {
			break
		}
		if equal++; keys.Has(column) {
			usedKeys++
		}
	}
	complete := equal == len(index.Columns)
	return usedKeys > 0 && (complete && index.Unique || usedKeys == keys.Len() && (complete || index.Ordered))
}

func renamed(columns plan.ColumnSet, from, to []plan.ColumnID) (result plan.ColumnSet) {
	for i, id := range from {
		if columns.Has(id) {
			result.Add(to[i])
		}
	}
	return result
}

// withFixed returns the columns, and those that a Filter holds to one value.
func withFixed(columns plan.ColumnSet, n *plan.Filter) plan.ColumnSet {
	all := fixedBy(plan.Conjuncts(nil, n.Condition), plan.ColumnsOf(n.Input))
	all.AddAll(columns)
	return all
}

// uniqueOn reports whether n has at most one row for any values, other than NULL, of the columns.
func uniqueOn(n plan.Node, columns plan.ColumnSet) bool {
	switch n := n.(type) {
	case *plan.Scan:
		return slices.ContainsFunc(n.Table.Indexes, func(index plan.Index) bool {
			return index.Unique && !slices.ContainsFunc(index.Columns, func(position int) bool {
				column := columnAt(n, position)
				return column == noColumn || !columns.Has(column)
			})
		})
	case *plan.IndexScan:
		return uniqueOn(n.Scan, columns)
	case *plan.Values:
		return len(n.Rows) <= 1
	case *plan.Filter:
		return uniqueOn(n.Input, withFixed(columns, n))
	case *plan.Project:
		return uniqueOn(n.Input, columns)
	case *plan.Sort:
		return uniqueOn(n.Input, columns)
	case *plan.Limit:
		return uniqueOn(n.Input, columns)
	case *plan.Unique:
		return !slices.ContainsFunc(n.Keys, func(key plan.Expr) bool {
			ref, ok := key.(*plan.Ref)
			return !ok || !columns.Has(ref.Column)
		})
	case *plan.Aggregate:
		return n.Sets == nil && !slices.ContainsFunc(n.Keys, func(key plan.Computed) bool { return !columns.Has(key.ID) })
	}
	return false
}
