package exec

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func (c *compiler) makeArray(e *plan.MakeArray) expr {
	m, elements := c.machine, c.exprs(e.Elements)
	if !e.Nested {
		return func() types.Value { return types.NewArray(e.T.Elem, m.collect(elements)) }
	}
	return func() types.Value {
		parts := m.collect(elements)
		if !slices.ContainsFunc(parts, func(v types.Value) bool { return len(dimsOf(v)) > 0 }) {
			return types.NewArray(e.T.Elem, nil)
		}
		return stack(e.T.Elem, parts, "multidimensional arrays must have array expressions with matching dimensions")
	}
}

func dimsOf(array types.Value) []types.Dim {
	if array.IsNull() {
		return nil
	}
	return array.Array().Dims
}

// stack makes arrays of one shape into an array with one more dimension. At least one of them has elements.
func stack(elem *types.Type, parts []types.Value, mismatch string) types.Value {
	inner := dimsOf(parts[0])
	check(types.CheckDimCount(len(inner) + 1))
	stacked := &types.Array{Elem: elem, Dims: append([]types.Dim{{Lower: 1, Len: len(parts)}}, inner...)}
	for _, part := range parts {
		if len(inner) == 0 || !slices.Equal(dimsOf(part), inner) {
			fail(sqlerr.New(sqlerr.ArraySubscriptError, "%s", mismatch))
		}
		stacked.Values = append(stacked.Values, part.Array().Values...)
	}
	return types.NewRef(stacked)
}

func (c *compiler) mapArray(e *plan.MapArray) expr {
	m, arg, element := c.machine, c.operand(e.Arg), c.slot(e.Element)
	sameElements := e.Arg.Type().Elem == e.T.Elem || e.Arg.Type() == types.OidVector && e.T.Elem == types.Int4
	before := c.varying
	body := c.expr(e.Body)
	if needs := plan.NeedsOf(e.Body); needs.Columns.Within(plan.SetOf(e.Element)) && !needs.Volatile && !needs.Subquery {
		c.varying = before // the element varies, but the whole does only if the array does
	}
	return func() types.Value {
		v := arg.get()
		if v.IsNull() {
			return v
		}
		old := v.Array()
		mapped, size := &types.Array{Elem: e.T.Elem, Dims: old.Dims, Values: make([]types.Value, len(old.Values))}, int64(0)
		for i := range old.Values {
			m.step()
			*element = old.Values[i]
			mapped.Values[i] = body()
			size += mapped.Values[i].Size()
			check(m.env.Memory.CheckValue(size))
		}
		if sameElements { // an empty vector keeps its dimension where PostgreSQL need not convert it
			return types.NewRef(mapped)
		}
		return types.NewShapedArray(mapped.Elem, mapped.Dims, mapped.Values)
	}
}

func (c *compiler) subscript(e *plan.Subscript) expr {
	if e.Slice {
		return c.slice(e)
	}
	arg, indexes := c.operand(e.Arg), c.tuple(e.Upper)
	return func() types.Value {
		v := arg.get()
		if v.IsNull() || !indexes.load() || len(v.Array().Dims) != len(indexes.values) {
			return types.Null
		}
		offset := 0
		for i, dim := range v.Array().Dims {
			index := int(indexes.values[i].Int()) - dim.Lower
			if index < 0 || index >= dim.Len {
				return types.Null
			}
			offset = offset*dim.Len + index
		}
		return v.Array().Values[offset]
	}
}

func (c *compiler) slice(e *plan.Subscript) expr {
	arg := c.operand(e.Arg)
	lower, upper := c.tuple(closeBounds(e.Lower, len(e.Upper), -1<<31)), c.tuple(closeBounds(e.Upper, len(e.Upper), 1<<31))
	return func() types.Value {
		v := arg.get()
		if v.IsNull() || !upper.load() || !lower.load() {
			return types.Null
		}
		return sliceOf(v.Array(), lower.values, upper.values)
	}
}

// closeBounds returns n bounds, with one that no array reaches in place of each open one.
func closeBounds(bounds []plan.Expr, n int, beyond int64) []plan.Expr {
	closed := make([]plan.Expr, n)
	copy(closed, bounds)
	for i := range closed {
		if closed[i] == nil {
			closed[i] = &plan.Const{Typed: plan.Typed{T: types.Int8}, Value: types.NewInt(beyond)}
		}
	}
	return closed
}

func sliceOf(array *types.Array, lower, upper []types.Value) types.Value {
	if len(lower) > len(array.Dims) {
		return types.NewArray(array.Elem, nil)
	}
	result := &types.Array{Elem: array.Elem, Dims: make([]types.Dim, len(array.Dims))}
	skipped := make([]int, len(array.Dims))
	for i, dim := range array.Dims {
		first, last := dim.Lower, dim.Lower+dim.Len-1
		if i < len(lower) {
			first, last = max(first, int(lower[i].Int())), min(last, int(upper[i].Int()))
		}
		if first > last {
			return types.NewArray(array.Elem, nil)
		}
		result.Dims[i], skipped[i] = types.Dim{Lower: 1, Len: last - first + 1}, first-dim.Lower
	}
	var cut func(depth int, values []types.Value)
	cut = func(depth int, values []types.Value) {
		if depth == len(array.Dims) {
			result.Values = append(result.Values, values[0])
			return
		}
		stride := len(values) / array.Dims[depth].Len
		for i := range result.Dims[depth].Len {
			start := (skipped[depth] + i) * stride
			cut(depth+1, values[start:start+stride])
		}
	}
	cut(0, array.Values)
	return types.NewRef(result)
}
