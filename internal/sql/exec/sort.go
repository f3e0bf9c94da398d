package exec

import (
	"math"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A sorter keeps its input's rows, each behind its keys. Under a Limit it keeps little more than the rows that will
// be read.
type sorter struct {
	*ordering
	saved       []*types.Value
	rows, spare *rowStore
	bound       *int64
	worst       []types.Value // the last row that is still among the best, once enough have been seen
}

// leastSurplus is how many rows a bounded sorter gathers, at least, before it drops those that cannot be read.
const leastSurplus = 64

func (c *compiler) sort(n *plan.Sort, next flow) flow {
	s := &sorter{saved: c.readFrom(n.Input), bound: c.bounds[n]}
	s.ordering = c.ordering(n.Keys)
	s.rows = c.newRowStore(len(n.Keys) + len(s.saved))
	if s.bound != nil {
		s.spare = c.newRowStore(s.rows.width)
	} else {
		s.bound = new(int64(math.MaxInt32))
	}
	c.own(s)
	input := c.node(n.Input, s.consume)
	return releasing(s, func() bool {
		input()
		for _, rank := range s.sorted(s.rows) {
			s.m.step()
			if scatter(s.saved, s.rows.row(rank.row)[len(s.keys):]); !next() {
				return false
			}
		}
		return true
	})
}

func (s *sorter) consume() bool {
	if s.load(); s.worst != nil && s.compare(s.values, s.worst) >= 0 {
		return true
	}
	s.rows.add(s.values, s.saved)
	if int64(s.rows.count) >= 2**s.bound+leastSurplus {
		s.dropSurplus()
	}
	return true
}

func (s *sorter) dropSurplus() {
	for _, rank := range s.sorted(s.rows)[:*s.bound] {
		s.spare.add(s.rows.row(rank.row), nil)
	}
	s.rows.release()
	s.rows, s.spare = s.spare, s.rows
	s.worst = s.rows.row(s.rows.count - 1)
}

func (s *sorter) release() {
	s.worst = nil
	s.rows.release()
}
