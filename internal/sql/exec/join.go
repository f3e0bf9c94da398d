package exec

import "github.com/plumbline-db/plumbline/internal/sql/plan"

// join runs the right side once for each left row. What that side is makes it a hash join, a join through an index, or
// a lateral one.
func (c *compiler) join(n *plan.Join, next flow) flow {
	switch n.Kind {
	case plan.InnerJoin:
		return c.innerJoin(n, next)
	case plan.LeftJoin:
		return c.leftJoin(n, next)
	case plan.FullJoin:
		return c.fullJoin(n, next)
	}
	right := c.node(n.Right, c.provided(n.Condition, func() bool { return false }))
	wantMatch := n.Kind == plan.SemiJoin
	return c.node(n.Left, func() bool {
		matched := !right()
		return matched != wantMatch || next()
	})
}

func (c *compiler) innerJoin(n *plan.Join, next flow) flow {
	joined := c.provided(n.Condition, next)
	right, ok := n.Right.(*plan.Hash)
	if !ok || c.profile != nil || plan.NeedsOfNode(right.Input).Columns.Meets(plan.ColumnsOf(n.Left)) {
		return c.node(n.Left, c.node(n.Right, joined))
	}
	h, more := c.hash(right, joined), true
	left := c.node(n.Left, func() bool {
		more = h.probe()
		return more && !h.barren()
	})
	return func() bool {
		more = true
		left()
		return more
	}
}

func (c *compiler) leftJoin(n *plan.Join, next flow) flow {
	nullable, matched := c.readFrom(n.Right), false
	right := c.node(n.Right, c.provided(n.Condition, func() bool {
		matched = true
		return next()
	}))
	return c.node(n.Left, func() bool {
		matched = false
		if more := right(); matched {
			return more
		}
		setNull(nullable)
		return next()
	})
}

func (c *compiler) fullJoin(n *plan.Join, next flow) flow {
	right, ok := n.Right.(*plan.Hash)
	if !ok {
		right = &plan.Hash{Input: n.Right}
	}
	leftSlots, rightSlots := c.readFrom(n.Left), c.readFrom(n.Right)
	var (
		h       *hashed
		paired  plan.Set[int]
		matched bool
	)
	h = c.hash(right, c.provided(n.Condition, func() bool {
		matched = true
		paired.Add(h.current)
		return next()
	}))
	h.lazy, h.keepUnkeyed = false, true
	left := c.node(n.Left, func() bool {
		matched = false
		if more := h.probe(); matched {
			return more
		}
		setNull(rightSlots)
		return next()
	})
	return func() bool {
		paired = nil
		more := left()
		if more {
			h.refresh()
		}
		for row := 0; more && row < h.rows.count; row++ {
			if !paired.Has(row) {
				setNull(leftSlots)
				h.restore(row)
				more = next()
			}
		}
		return more
	}
}
