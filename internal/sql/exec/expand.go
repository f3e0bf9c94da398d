package exec

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A setCall computes the rows of one plan.SetCall.
type setCall struct {
	slots []*types.Value
	run   func(emit func(row []types.Value) error) error
	kept  *rowStore
}

func (c *compiler) setCall(call plan.SetCall) *setCall {
	s := &setCall{slots: c.slotsOf(call.Columns)}
	if e, ok := call.Expr.(*plan.Call); ok && e.Function.Set != nil {
		s.run = setFunction(e.Function, c.callSite(e.T, e.Args), c.tuple(e.Args))
		return s
	}
	value := c.tuple([]plan.Expr{call.Expr})
	s.run = func(emit func([]types.Value) error) error {
		value.load()
		return emit(value.values)
	}
	return s
}

func setFunction(f *fn.Function, site *fn.Call, args tuple) func(func([]types.Value) error) error {
	return func(emit func([]types.Value) error) error {
		if !args.load() && !f.SeesNulls {
			return nil
		}
		return f.Set(site, args.values, emit)
	}
}

// An expander streams the rows of its first call. Those of the others are kept, and laid beside them.
type expander struct {
	m          *machine
	first      *setCall
	others     []*setCall
	ordinality []*types.Value
	next       flow
	position   int
}

func (c *compiler) expand(n *plan.Expand, next flow) flow {
	x := &expander{m: c.machine, first: c.setCall(n.Calls[0]), ordinality: c.slotsOf(n.Ordinality), next: next}
	for _, call := range n.Calls[1:] {
		other := c.setCall(call)
		other.kept = c.newRowStore(len(other.slots))
		x.others = append(x.others, other)
	}
	emit := func(row []types.Value) error {
		if scatter(x.first.slots, row); !x.yield() {
			return errEnough
		}
		return nil
	}
	return c.node(n.Input, func() bool {
		longest := x.keepOthers()
		x.position = 0
		more := wantsMore(x.first.run(emit))
		for more && x.position < longest {
			setNull(x.first.slots)
			more = x.yield()
		}
		return more
	})
}

// keepOthers returns the greatest number of rows that one of them has.
func (x *expander) keepOthers() (longest int) {
	for _, other := range x.others {
		other.kept.release()
		check(other.run(func(row []types.Value) error {
			x.m.step()
			other.kept.add(row, nil)
			return nil
		}))
		longest = max(longest, other.kept.count)
	}
	return longest
}

func (x *expander) yield() bool {
	x.m.step()
	for _, other := range x.others {
		if x.position < other.kept.count {
			scatter(other.slots, other.kept.row(x.position))
		} else {
			setNull(other.slots)
		}
	}
	x.position++
	for _, slot := range x.ordinality {
		*slot = types.NewInt(int64(x.position))
	}
	return x.next()
}
