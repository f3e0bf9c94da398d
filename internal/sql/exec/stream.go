package exec

import (
	"math"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// The operators of this file pass each row on as it comes.

func (c *compiler) values(n *plan.Values, next flow) flow {
	m, slots := c.machine, c.slotsOf(n.Columns)
	cells := make([]operand, 0, len(n.Rows)*len(slots))
	for _, row := range n.Rows {
		for _, e := range row {
			cells = append(cells, c.operand(e))
		}
	}
	return func() bool {
		for row := range n.Rows {
			m.step()
			for i, slot := range slots {
				*slot = cells[row*len(slots)+i].get()
			}
			if !next() {
				return false
			}
		}
		return true
	}
}

func (c *compiler) filter(n *plan.Filter, next flow) flow {
	switch n.Input.(type) {
	case *plan.Scan, *plan.IndexScan:
		if c.profile == nil { // a profile counts the scan's rows apart
			return c.scan(n.Input, n.Condition, next)
		}
	}
	return c.node(n.Input, c.provided(n.Condition, next))
}

// provided returns a flow that goes on to next if the condition, which may be nil, is true.
func (c *compiler) provided(condition plan.Expr, next flow) flow {
	if condition == nil {
		return next
	}
	holds := c.test(condition)
	return func() bool { return !holds() || next() }
}

func (c *compiler) gate(n *plan.Gate, next flow) flow {
	return c.provided(n.Condition, c.node(n.Input, next))
}

func (c *compiler) project(n *plan.Project, next flow) flow {
	slots, values := make([]*types.Value, 0, len(n.Columns)), make([]operand, 0, len(n.Columns))
	for _, column := range n.Columns {
		if c.isRead(column.ID) || plan.NeedsOf(column.Expr).Volatile {
			slots, values = append(slots, c.slot(column.ID)), append(values, c.operand(column.Expr))
		}
	}
	return c.node(n.Input, func() bool {
		for i, slot := range slots {
			*slot = values[i].get()
		}
		return next()
	})
}

func (c *compiler) unique(n *plan.Unique, next flow) flow {
	key, seen := c.tuple(n.Keys), c.newKeyTable(keyTypesOf(n.Keys))
	input := c.node(n.Input, func() bool {
		key.load()
		_, added := seen.add(key.values)
		return !added || next()
	})
	return releasing(seen, input)
}

// releasing gives back an operator's memory as soon as it has run.
func releasing(h holder, run flow) flow {
	return func() bool {
		more := run()
		h.release()
		return more
	}
}

func keyTypesOf(keys []plan.Expr) []keyType {
	keyTypes := make([]keyType, len(keys))
	for i, key := range keys {
		keyTypes[i] = keyTypeOf(key.Type().Order)
	}
	return keyTypes
}

func (c *compiler) limit(n *plan.Limit, next flow) flow {
	offset := c.rowCount(n.Offset, 0, sqlerr.InvalidRowCountInOffset, "OFFSET")
	count := c.rowCount(n.Count, math.MaxInt64, sqlerr.InvalidRowCountInLimit, "LIMIT")
	ties := c.ordering(n.Ties)
	lastKey := c.scratch(len(n.Ties))
	var skip, left, bound int64
	if len(n.Ties) == 0 {
		c.boundSort(n.Input, &bound)
	}
	more := true
	input := c.node(n.Input, func() bool {
		switch {
		case skip > 0:
			skip--
			return true
		case left == 0:
			if ties.load(); ties.compare(ties.values, lastKey) != 0 {
				return false
			}
		default:
			if left--; left == 0 {
				ties.load()
				copy(lastKey, ties.values)
			}
		}
		more = next()
		return more && (left > 0 || len(lastKey) > 0)
	})
	return func() bool {
		skip, left, more = offset(), count(), true
		if bound = min(skip, math.MaxInt32) + min(left, math.MaxInt32); left > 0 {
			input()
		}
		return more
	}
}

func (c *compiler) rowCount(e plan.Expr, ifNull int64, negative sqlerr.Code, clause string) func() int64 {
	if e == nil {
		return func() int64 { return ifNull }
	}
	value := c.expr(e)
	return func() int64 {
		v := value()
		if v.IsNull() {
			return ifNull
		}
		if v.Int() < 0 {
			fail(sqlerr.New(negative, "%s must not be negative", clause))
		}
		return v.Int()
	}
}

// boundSort tells the Sort that yields n's rows, if there is one, how many of them will be read.
func (c *compiler) boundSort(n plan.Node, bound *int64) {
	switch n := n.(type) {
	case *plan.Project:
		c.boundSort(n.Input, bound)
	case *plan.Sort:
		if c.bounds == nil {
			c.bounds = map[*plan.Sort]*int64{}
		}
		c.bounds[n] = bound
	}
}
