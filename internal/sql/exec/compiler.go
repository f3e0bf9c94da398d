package exec

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

type (
	// A flow either runs an operator or hands it the row that is in the slots. It returns false when the operator's
	// consumer wants no more rows.
	flow func() bool
	// An expr computes a value from the slots.
	expr func() types.Value
	// A test reports whether a condition is true, as opposed to false or NULL.
	test func() bool
)

type compiler struct {
	*machine
	columns []plan.Column
	params  []types.Value
	slots   []*types.Value // by column; nil until something reads it
	commons map[plan.CommonID]*commonTable
	bounds  map[*plan.Sort]*int64 // how many rows a Limit will take from a Sort
	profile Profile
	// varying counts the compiled expressions that can change within a run.
	varying int
}

// node compiles n, which calls next for each of its rows.
func (c *compiler) node(n plan.Node, next flow) flow {
	if c.profile != nil {
		return c.profile.measure(n, next, func(next flow) flow { return c.operator(n, next) })
	}
	return c.operator(n, next)
}

func (c *compiler) operator(n plan.Node, next flow) flow {
	switch n := n.(type) {
	case *plan.Scan, *plan.IndexScan:
		return c.scan(n, nil, next)
	case *plan.Values:
		return c.values(n, next)
	case *plan.Expand:
		return c.expand(n, next)
	case *plan.Filter:
		return c.filter(n, next)
	case *plan.Gate:
		return c.gate(n, next)
	case *plan.Project:
		return c.project(n, next)
	case *plan.Join:
		return c.join(n, next)
	case *plan.Hash:
		return c.hash(n, next).probe
	case *plan.Aggregate:
		return c.aggregate(n, next)
	case *plan.Window:
		return c.window(n, next)
	case *plan.Sort:
		return c.sort(n, next)
	case *plan.Unique:
		return c.unique(n, next)
	case *plan.Limit:
		return c.limit(n, next)
	case *plan.SetOp:
		return c.setOp(n, next)
	case *plan.With:
		return c.with(n, next)
	case *plan.Recursion:
		return c.recursion(n, next)
	case *plan.CommonScan:
		return c.commonScan(n, next)
	}
	panic(failure{sqlerr.New(sqlerr.InternalError, "cannot run a %T", n)})
}

// slot returns where a column's current value is, and so asks its producer for it.
func (c *compiler) slot(id plan.ColumnID) *types.Value {
	if missing := int(id) + 1 - len(c.slots); missing > 0 {
		c.slots = append(c.slots, make([]*types.Value, missing)...)
	}
	if c.slots[id] == nil {
		c.slots[id] = c.cell()
	}
	return c.slots[id]
}

func (c *compiler) slotsOf(ids []plan.ColumnID) []*types.Value {
	slots := make([]*types.Value, len(ids))
	for i, id := range ids {
		slots[i] = c.slot(id)
	}
	return slots
}

func (c *compiler) isRead(id plan.ColumnID) bool { return c.slots[id] != nil }

// readFrom returns the slots of those of n's columns that what has been compiled so far reads.
func (c *compiler) readFrom(n plan.Node) []*types.Value {
	var slots []*types.Value
	for id := range plan.ColumnsOf(n).All() {
		if c.isRead(id) {
			slots = append(slots, c.slots[id])
		}
	}
	return slots
}

// callSite makes the context in which a function is called.
func (c *compiler) callSite(result *types.Type, args []plan.Expr) *fn.Call {
	call := &fn.Call{Result: result, ArgTypes: make([]*types.Type, len(args))}
	for i, arg := range args {
		call.ArgTypes[i] = arg.Type()
	}
	c.calls = append(c.calls, call)
	return call
}

func gather(row []types.Value, slots []*types.Value) {
	for i, slot := range slots {
		row[i] = *slot
	}
}

func scatter(slots []*types.Value, row []types.Value) {
	for i, slot := range slots {
		*slot = row[i]
	}
}

func setNull(slots []*types.Value) {
	for _, slot := range slots {
		*slot = types.Null
	}
}

// A watch notices when what a kept result was computed from has changed.
type watch struct {
	inputs []*types.Value
	seen   []types.Value
	primed *types.Value
}

func (c *compiler) watch(needs plan.Needs) watch {
	inputs := c.inputsOf(needs)
	return watch{inputs: inputs, seen: c.scratch(len(inputs)), primed: c.cell()}
}

// inputsOf returns the slots of outer columns, and then the versions of common tables.
func (c *compiler) inputsOf(needs plan.Needs) []*types.Value {
	var inputs []*types.Value
	for id := range needs.Columns.All() {
		inputs = append(inputs, c.slot(id))
	}
	for id := range needs.Commons.All() {
		inputs = append(inputs, c.commons[id].version)
	}
	return inputs
}

// changed is true at its first call in a run, and whenever an input may differ from the call before.
func (w *watch) changed() bool {
	same := w.primed.Bool()
	for i := 0; same && i < len(w.inputs); i++ {
		same = *w.inputs[i] == w.seen[i]
	}
	if !same {
		gather(w.seen, w.inputs)
		*w.primed = types.NewBool(true)
	}
	return !same
}
