package arrayfn

import (
	"cmp"
	"math"
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerBuilding(r *fn.Registry) {
	r.Operator("||", r.Scalar("array_append(anycompatiblearray, anycompatible) anycompatiblearray", "add an element at the end",
		lift.Call2(func(c *fn.Call, array, element types.Value) (types.Value, error) {
			return extend(c, array, element, false)
		}))).WithNulls()
	r.Operator("||", r.Scalar("array_prepend(anycompatible, anycompatiblearray) anycompatiblearray", "add an element at the start",
		lift.Call2(func(c *fn.Call, element, array types.Value) (types.Value, error) {
			return extend(c, array, element, true)
		}))).WithNulls()
	r.Operator("||", r.Scalar("array_cat(anycompatiblearray, anycompatiblearray) anycompatiblearray", "concatenate",
		lift.Call2(concatenate))).WithNulls()
	r.Scalar("array_fill(anyelement, int4[]) anyarray", "an array of one value, with those lengths", fill).WithNulls()
	r.Scalar("array_fill(anyelement, int4[], int4[]) anyarray", "an array of one value, with those lengths and lower bounds", fill).WithNulls()
	r.Scalar("trim_array(anyarray, int4) anyarray", "without the last n elements", lift.Try2(trim))
}

// joined makes an array of the result type from two runs of elements.
func joined(c *fn.Call, dims []types.Dim, first, second []types.Value) (types.Value, error) {
	count, err := types.CountElements(dims)
	if err = cmp.Or(err, c.CheckElements(count)); err != nil {
		return types.Null, err
	}
	array := types.NewShapedArray(c.Result.Elem, dims, slices.Concat(first, second))
	return array, c.Memory.CheckValue(array.Size())
}

func extend(c *fn.Call, array, element types.Value, atStart bool) (types.Value, error) {
	a := &types.Array{}
	if !array.IsNull() {
		a = array.Array()
	}
	dims := []types.Dim{{Lower: lowerBound(a), Len: len(a.Values) + 1}}
	switch {
	case len(a.Dims) > 1:
		return types.Null, sqlerr.New(sqlerr.DataException, "argument must be empty or one-dimensional array")
	case atStart && dims[0].Lower == math.MinInt32:
		return types.Null, types.Int4.OutOfRange()
	case atStart:
		return joined(c, dims, []types.Value{element}, a.Values)
	}
	return joined(c, dims, a.Values, []types.Value{element})
}

func concatenate(c *fn.Call, left, right types.Value) (types.Value, error) {
	switch {
	case right.IsNull():
		return left, nil
	case left.IsNull() || len(left.Array().Dims) == 0:
		return right, nil
	case len(right.Array().Dims) == 0:
		return left, nil
	}
	outer, inner := left.Array().Dims, right.Array().Dims
	if len(outer) < len(inner) {
		outer, inner = inner, outer
	}
	added := 1 // an array of one dimension fewer is one more element of the other
	if len(outer) == len(inner) {
		added, inner = inner[0].Len, inner[1:]
	}
	if !slices.Equal(outer[1:], inner) {
		return types.Null, sqlerr.New(sqlerr.ArraySubscriptError, "cannot concatenate incompatible arrays").
			WithDetail("Their dimensions are %s and %s.", types.AppendDims(nil, left.Array().Dims), types.AppendDims(nil, right.Array().Dims))
	}
	dims := slices.Clone(outer)
	dims[0].Len += added
	return joined(c, dims, left.Array().Values, right.Array().Values)
}

func fill(c *fn.Call, args []types.Value) (types.Value, error) {
	dims, err := requestedShape(args[1:])
	if err != nil {
		return types.Null, err
	}
	count, err := types.CountElements(dims)
	if err = cmp.Or(err, c.Memory.CheckValue(int64(count)*args[0].Size())); err != nil {
		return types.Null, err
	}
	return types.NewShapedArray(c.Result.Elem, dims, slices.Repeat(args[:1], count)), nil
}

// requestedShape reads an array of lengths, and perhaps one of lower bounds.
func requestedShape(lists []types.Value) ([]types.Dim, error) {
	if slices.ContainsFunc(lists, types.Value.IsNull) {
		return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "dimension array or low bound array cannot be null")
	}
	wrongShape := sqlerr.New(sqlerr.ArraySubscriptError, "wrong number of array subscripts")
	lengths := lists[0].Array().Values
	for _, list := range lists {
		switch a := list.Array(); {
		case len(a.Dims) > 1:
			return nil, wrongShape.WithDetail("Dimension array must be one dimensional.")
		case slices.ContainsFunc(a.Values, types.Value.IsNull):
			return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "dimension values cannot be null")
		case len(lengths) > types.MaxDims:
			return nil, types.CheckDimCount(len(lengths))
		case len(a.Values) != len(lengths):
			return nil, wrongShape.WithDetail("Low bound array has different size than dimensions array.")
		}
	}
	dims := make([]types.Dim, len(lengths))
	for i, length := range lengths {
		if dims[i] = (types.Dim{Lower: 1, Len: int(length.Int())}); len(lists) > 1 {
			dims[i].Lower = int(lists[1].Array().Values[i].Int())
		}
	}
	return dims, nil
}

func trim(a *types.Array, n int64) (types.Value, error) {
	first, _ := dimension(a, 1)
	if n < 0 || n > int64(first.Len) {
		return types.Null, sqlerr.New(sqlerr.ArraySubscriptError, "number of elements to trim must be between 0 and %d", first.Len)
	}
	if len(a.Values) == 0 {
		return types.NewArray(a.Elem, nil), nil
	}
	dims := slices.Clone(a.Dims)
	for i := range dims {
		dims[i].Lower = 1
	}
	dims[0].Len -= int(n)
	return types.NewShapedArray(a.Elem, dims, a.Values[:len(a.Values)/first.Len*dims[0].Len]), nil
}
