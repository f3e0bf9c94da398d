package exec

import (
	"iter"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A commonTable is the rows that a CommonScan reads.
type commonTable struct {
	rows *rowStore
	// version changes whenever rows are replaced, which tells what was computed from them to start again.
	version *types.Value
	// produce adds one row, if there is another. It is nil when all are there.
	produce func() (struct{}, bool)
}

func (c *compiler) declareCommon(id plan.CommonID, width int) *commonTable {
	if c.commons == nil {
		c.commons = map[plan.CommonID]*commonTable{}
	}
	c.commons[id] = &commonTable{rows: c.newRowStore(width), version: c.cell()}
	return c.commons[id]
}

func (t *commonTable) renew() {
	t.rows.release()
	*t.version = types.NewInt(t.version.Int() + 1)
}

func (t *commonTable) has(row int) bool {
	if row == t.rows.count && t.produce != nil {
		t.produce()
	}
	return row < t.rows.count
}

func (c *compiler) commonScan(n *plan.CommonScan, next flow) flow {
	m, table, slots := c.machine, c.commons[n.ID], c.slotsOf(n.Columns)
	return func() bool {
		for row := 0; table.has(row); row++ {
			m.step()
			if scatter(slots, table.rows.row(row)); !next() {
				return false
			}
		}
		return true
	}
}

// with computes its table in a coroutine, a row at a time as readers ask, so that an endless one may meet a LIMIT.
func (c *compiler) with(n *plan.With, next flow) flow {
	table := c.declareCommon(n.ID, len(n.Table.Columns))
	body := c.node(n.Body, next)

	var yield func(struct{}) bool
	row := c.scratch(len(n.Table.Columns))
	needs := plan.NeedsOfNode(n.Table.Input)
	needs.Columns.AddAll(outerColumns(n.Table))
	inputs := c.watch(needs)
	input := c.branch(n.Table, row, func() bool {
		table.rows.add(row, nil)
		return yield(struct{}{})
	})

	stop := func() {}
	c.coroutines = append(c.coroutines, func() { stop() })
	return func() bool {
		if inputs.changed() {
			stop()
			table.renew()
			table.produce, stop = iter.Pull(func(y func(struct{}) bool) {
				yield = y
				input()
			})
		}
		return body()
	}
}

// outerColumns returns the columns that b hands on without having produced them.
func outerColumns(b plan.Branch) plan.ColumnSet {
	columns := plan.SetOf(b.Columns...)
	columns.RemoveAll(plan.ColumnsOf(b.Input))
	return columns
}

func (c *compiler) recursion(n *plan.Recursion, next flow) flow {
	slots, row := c.slotsOf(n.Columns), c.scratch(len(n.Columns))
	previous := c.declareCommon(n.ID, len(n.Columns))
	found, seen := c.newRowStore(len(n.Columns)), c.rowTable(n.Columns)
	yield := func() bool {
		if !n.All {
			if _, added := seen.add(row); !added {
				return true
			}
		}
		found.add(row, nil)
		scatter(slots, row)
		return next()
	}
	seed, step := c.branch(n.Seed, row, yield), c.branch(n.Step, row, yield)
	return func() bool {
		more := seed()
		for more && found.count > 0 {
			previous.renew()
			previous.rows, found = found, previous.rows
			more = step()
		}
		previous.renew()
		found.release()
		seen.release()
		return more
	}
}
