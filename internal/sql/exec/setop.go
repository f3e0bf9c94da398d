package exec

import (
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// branch compiles b, which puts each of its rows in row before it calls next.
func (c *compiler) branch(b plan.Branch, row []types.Value, next flow) flow {
	slots := c.slotsOf(b.Columns)
	return c.node(b.Input, func() bool {
		gather(row, slots)
		return next()
	})
}

// rowTable returns a table for whole rows of those columns.
func (c *compiler) rowTable(columns []plan.ColumnID) *keyTable {
	keyTypes := make([]keyType, len(columns))
	for i, id := range columns {
		keyTypes[i] = keyTypeOf(c.columns[id].Type.Order)
	}
	return c.newKeyTable(keyTypes)
}

func (c *compiler) setOp(n *plan.SetOp, next flow) flow {
	slots, row := c.slotsOf(n.Columns), c.scratch(len(n.Columns))
	yield := func() bool {
		scatter(slots, row)
		return next()
	}
	both := func(next flow) flow {
		left, right := c.branch(n.Left, row, next), c.branch(n.Right, row, next)
		return func() bool { return left() && right() }
	}
	switch {
	case n.Kind != plan.Union:
		return c.intersectOrExcept(n, row, yield)
	case n.All:
		return both(yield)
	}
	seen := c.rowTable(n.Columns)
	return releasing(seen, both(func() bool {
		_, added := seen.add(row)
		return !added || yield()
	}))
}

// A rowCounts is a multiset of rows.
type rowCounts struct {
	table  *keyTable
	counts []int64
}

func (r *rowCounts) release() {
	r.counts = nil
	r.table.release()
}

// count returns the row's count, having added the row if it was missing.
func (r *rowCounts) count(row []types.Value) (count *int64, added bool) {
	number, added := r.table.add(row)
	if added {
		r.counts = append(r.counts, 0)
	}
	return &r.counts[number], added
}

// take removes one copy of the row, or every copy, and reports whether there was one.
func (r *rowCounts) take(row []types.Value, one bool) bool {
	number := r.table.find(row)
	if number < 0 || r.counts[number] == 0 {
		return false
	}
	if r.counts[number]--; !one {
		r.counts[number] = 0
	}
	return true
}

// intersectOrExcept counts the right rows, and then streams the left ones past them.
func (c *compiler) intersectOrExcept(n *plan.SetOp, row []types.Value, yield flow) flow {
	others := &rowCounts{table: c.rowTable(n.Columns)}
	c.own(others)
	right := c.branch(n.Right, row, func() bool {
		count, _ := others.count(row)
		*count++
		return true
	})
	left := c.branch(n.Left, row, func() bool {
		var keep bool
		if n.Kind == plan.Except && !n.All {
			_, keep = others.count(row)
		} else {
			keep = others.take(row, n.All) == (n.Kind == plan.Intersect)
		}
		return !keep || yield()
	})
	return releasing(others, func() bool { return right() && left() })
}
