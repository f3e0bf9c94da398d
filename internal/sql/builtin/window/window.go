// Package window declares the functions that can only be called with OVER.
package window

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Register adds the window functions.
func Register(r *fn.Registry) {
	declare := func(signature, doc string, impl fn.Window) { r.Declare(signature, doc).Window = impl }

	declare("row_number() int8", "the row's number in its partition, from 1", rowNumber)
	declare("rank() int8", "the row's rank, with gaps after ties", rank)
	declare("dense_rank() int8", "the row's rank, without gaps", denseRank)
	declare("percent_rank() float8", "the row's rank, scaled to lie between 0 and 1", percentRank)
	declare("cume_dist() float8", "the share of the partition that sorts no later than the row", cumulativeShare)
	declare("ntile(int4) int4", "which of n nearly equal parts of the partition the row is in", ntile)
	for _, f := range []struct {
		name, where string
		direction   int64
	}{{"lag", "before", -1}, {"lead", "after", 1}} {
		impl := neighbor(f.direction)
		declare(f.name+"(anyelement) anyelement", "the value one row "+f.where+" this one", impl)
		declare(f.name+"(anyelement, int4) anyelement", "the value n rows "+f.where+" this one", impl)
		declare(f.name+"(anycompatible, int4, anycompatible) anycompatible",
			"the value n rows "+f.where+" this one, or a default", impl)
	}
	declare("first_value(anyelement) anyelement", "the value in the frame's first row",
		func(_ *fn.Call, p fn.Partition) (types.Value, error) { return valueInFrame(p, 0), nil })
	declare("last_value(anyelement) anyelement", "the value in the frame's last row",
		func(_ *fn.Call, p fn.Partition) (types.Value, error) { return valueInFrame(p, -1), nil })
	declare("nth_value(anyelement, int4) anyelement", "the value in the frame's nth row", nthValue)
}

func rowNumber(_ *fn.Call, p fn.Partition) (types.Value, error) {
	return types.NewInt(int64(p.Current() + 1)), nil
}

func rank(_ *fn.Call, p fn.Partition) (types.Value, error) {
	start, _, _ := p.Peers()
	return types.NewInt(int64(start + 1)), nil
}

func denseRank(_ *fn.Call, p fn.Partition) (types.Value, error) {
	_, _, number := p.Peers()
	return types.NewInt(int64(number + 1)), nil
}

func percentRank(_ *fn.Call, p fn.Partition) (types.Value, error) {
	start, _, _ := p.Peers()
	return types.NewFloat(float64(start) / float64(max(p.Len()-1, 1))), nil
}

func cumulativeShare(_ *fn.Call, p fn.Partition) (types.Value, error) {
	_, end, _ := p.Peers()
	return types.NewFloat(float64(end) / float64(p.Len())), nil
}

// ntile takes its argument from the first row in which it is not NULL, and starts counting there, as PostgreSQL does.
func ntile(c *fn.Call, p fn.Partition) (types.Value, error) {
	first, _ := c.Memo.(int)
	if p.Current() == 0 {
		first = 0
	}
	parts := p.Arg(first, 0)
	if parts.IsNull() {
		c.Memo = first + 1
		return types.Null, nil
	}
	c.Memo = first
	if parts.Int() <= 0 {
		return types.Null, sqlerr.New(sqlerr.InvalidArgumentForNtile, "argument of ntile must be greater than zero")
	}
	row, size, larger := p.Current()-first, p.Len()/int(parts.Int()), p.Len()%int(parts.Int())
	if row < larger*(size+1) {
		return types.NewInt(int64(row/(size+1) + 1)), nil
	}
	return types.NewInt(int64((row-larger)/size + 1)), nil
}

func neighbor(direction int64) fn.Window {
	return func(c *fn.Call, p fn.Partition) (types.Value, error) {
		distance := types.NewInt(1)
		if len(c.ArgTypes) > 1 {
			if distance = p.Arg(p.Current(), 1); distance.IsNull() {
				return types.Null, nil
			}
		}
		if row := int64(p.Current()) + direction*distance.Int(); 0 <= row && row < int64(p.Len()) {
			return p.Arg(int(row), 0), nil
		}
		if len(c.ArgTypes) > 2 {
			return p.Arg(p.Current(), 2), nil
		}
		return types.Null, nil
	}
}

func nthValue(_ *fn.Call, p fn.Partition) (types.Value, error) {
	n := p.Arg(p.Current(), 1)
	if n.IsNull() {
		return types.Null, nil
	}
	if n.Int() <= 0 {
		return types.Null, sqlerr.New(sqlerr.InvalidArgumentForNthValue, "argument of nth_value must be greater than zero")
	}
	return valueInFrame(p, int(n.Int())-1), nil
}

func valueInFrame(p fn.Partition, n int) types.Value {
	if row, found := p.InFrame(n); found {
		return p.Arg(row, 0)
	}
	return types.Null
}
