package aggregate

import (
	"cmp"
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A placement says where one more row would fall among a group's rows.
type placement struct{ rows, before, distinctBefore, peers int64 }

func registerHypothetical(r *fn.Registry) {
	declare := func(signature, doc string, finish func(placement) types.Value) {
		f := r.Aggregate(signature, doc, func() fn.Accumulator { return &hypothetical{finish: finish} })
		f.WithNulls().OrderedSet = true
	}
	declare("rank(variadic any) int8", "rank that a row would have, with gaps",
		func(p placement) types.Value { return types.NewInt(p.before + 1) })
	declare("dense_rank(variadic any) int8", "rank that a row would have, without gaps",
		func(p placement) types.Value { return types.NewInt(p.distinctBefore + 1) })
	declare("percent_rank(variadic any) float8", "share of the rows that would come before a row",
		func(p placement) types.Value { return types.NewFloat(float64(p.before) / float64(max(p.rows, 1))) })
	declare("cume_dist(variadic any) float8", "share of the rows that would not come after a row",
		func(p placement) types.Value { return types.NewFloat(float64(p.before+p.peers+1) / float64(p.rows+1)) })
}

type hypothetical struct {
	kept
	finish func(placement) types.Value
}

func (a *hypothetical) Result(c *fn.Call, direct []types.Value) (types.Value, error) {
	p := placement{rows: int64(len(a.values) / len(direct))}
	var previous []types.Value
	for row := range slices.Chunk(a.values, len(direct)) {
		switch order := compareRows(c, row, direct); {
		case order == 0:
			p.peers++
		case order < 0:
			if p.before++; previous == nil || compareRows(c, previous, row) != 0 {
				p.distinctBefore++
			}
			previous = row
		}
	}
	return a.finish(p), nil
}

func compareRows(c *fn.Call, a, b []types.Value) int {
	for i, direction := range c.Sort {
		order, reversed := 0, direction.NullsFirst
		if a[i].IsNull() || b[i].IsNull() {
			order = cmp.Compare(types.NewBool(a[i].IsNull()).Int(), types.NewBool(b[i].IsNull()).Int())
		} else {
			order, reversed = c.ArgTypes[i].Order.Compare(a[i], b[i]), direction.Descending
		}
		if reversed {
			order = -order
		}
		if order != 0 {
			return order
		}
	}
	return 0
}
