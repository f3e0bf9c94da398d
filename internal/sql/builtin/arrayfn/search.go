package arrayfn

import (
	"cmp"
	"slices"
	"sort"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/compare"
	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerSearching(r *fn.Registry) {
	r.Operator("@>", r.Scalar("arraycontains(anyarray, anyarray) bool", "whether the first has every element of the second", lift.Call2(contains)))
	r.Operator("<@", r.Scalar("arraycontained(anyarray, anyarray) bool", "whether the second has every element of the first",
		lift.Call2(func(c *fn.Call, part, whole *types.Array) (bool, error) { return contains(c, whole, part) })))
	r.Operator("&&", r.Scalar("arrayoverlap(anyarray, anyarray) bool", "whether they share an element",
		lift.Call2(func(c *fn.Call, a, b *types.Array) (bool, error) {
			shared, err := countShared(c, a, b)
			return shared > 0, err
		})))
	declare := func(signature, doc string, impl search) { r.Scalar(signature, doc, impl.call).WithNulls() }
	declare("array_position(anycompatiblearray, anycompatible) int4", "first subscript of a value", position)
	declare("array_position(anycompatiblearray, anycompatible, int4) int4", "first subscript of a value, from a subscript on", position)
	declare("array_positions(anycompatiblearray, anycompatible) int4[]", "every subscript of a value", positions)
	declare("array_remove(anycompatiblearray, anycompatible) anycompatiblearray", "without a value", remove)
	declare("array_replace(anycompatiblearray, anycompatible, anycompatible) anycompatiblearray", "with one value in place of another", replace)
	r.Scalar("width_bucket(anycompatible, anycompatiblearray) int4", "how many sorted thresholds a value has reached", lift.Try2(bucket))
}

func contains(c *fn.Call, whole, part *types.Array) (bool, error) {
	shared, err := countShared(c, whole, part)
	return shared == len(part.Values), err
}

// countShared counts the elements of part that whole has too. NULL equals nothing.
func countShared(c *fn.Call, whole, part *types.Array) (int, error) {
	order, err := compare.Need(whole.Elem, fn.Equal)
	if err != nil {
		return 0, err
	}
	shared := 0
	for _, wanted := range part.Values {
		for _, element := range whole.Values {
			if err := c.Step(); err != nil {
				return 0, err
			}
			if !wanted.IsNull() && !element.IsNull() && order.Compare(wanted, element) == 0 {
				shared++
				break
			}
		}
	}
	return shared, nil
}

// A search looks in its first argument for its second, which may be NULL. It gets the arguments after those as more.
type search func(a *types.Array, matches func(types.Value) bool, more []types.Value) (types.Value, error)

func (s search) call(c *fn.Call, args []types.Value) (types.Value, error) {
	if args[0].IsNull() {
		return types.Null, nil
	}
	a, wanted := args[0].Array(), args[1]
	order, err := compare.Need(a.Elem, fn.Equal)
	if err != nil && len(a.Values) > 0 {
		return types.Null, err
	}
	result, err := s(a, func(element types.Value) bool {
		if element.IsNull() || wanted.IsNull() {
			return element.IsNull() == wanted.IsNull()
		}
		return order.Compare(element, wanted) == 0
	}, args[2:])
	return result, cmp.Or(err, c.Memory.CheckValue(result.Size()))
}

var errSearchInMatrix = sqlerr.Unsupported("searching for elements in multidimensional arrays")

func position(a *types.Array, matches func(types.Value) bool, more []types.Value) (types.Value, error) {
	if len(a.Dims) > 1 {
		return types.Null, errSearchInMatrix
	}
	if len(more) > 0 && more[0].IsNull() && len(a.Values) > 0 {
		return types.Null, sqlerr.New(sqlerr.NullValueNotAllowed, "initial position must not be null")
	}
	for i, element := range a.Values {
		if subscript := int64(lowerBound(a) + i); (len(more) == 0 || subscript >= more[0].Int()) && matches(element) {
			return types.NewInt(subscript), nil
		}
	}
	return types.Null, nil
}

func positions(a *types.Array, matches func(types.Value) bool, _ []types.Value) (types.Value, error) {
	if len(a.Dims) > 1 {
		return types.Null, errSearchInMatrix
	}
	var found []types.Value
	for i, element := range a.Values {
		if matches(element) {
			found = append(found, types.NewInt(int64(lowerBound(a)+i)))
		}
	}
	return types.NewArray(types.Int4, found), nil
}

func remove(a *types.Array, matches func(types.Value) bool, _ []types.Value) (types.Value, error) {
	if len(a.Dims) > 1 {
		return types.Null, sqlerr.Unsupported("removing elements from multidimensional arrays")
	}
	rest := slices.DeleteFunc(slices.Clone(a.Values), matches)
	return types.NewShapedArray(a.Elem, []types.Dim{{Lower: lowerBound(a), Len: len(rest)}}, rest), nil
}

func replace(a *types.Array, matches func(types.Value) bool, more []types.Value) (types.Value, error) {
	values := slices.Clone(a.Values)
	for i, element := range values {
		if matches(element) {
			values[i] = more[0]
		}
	}
	return types.NewShapedArray(a.Elem, a.Dims, values), nil
}

func bucket(value types.Value, thresholds *types.Array) (int64, error) {
	if len(thresholds.Dims) > 1 {
		return 0, sqlerr.New(sqlerr.ArraySubscriptError, "thresholds must be one-dimensional array")
	}
	if slices.ContainsFunc(thresholds.Values, types.Value.IsNull) {
		return 0, sqlerr.New(sqlerr.NullValueNotAllowed, "thresholds array must not contain NULLs")
	}
	order, err := compare.Need(thresholds.Elem, fn.Less)
	if err != nil {
		return 0, err
	}
	return int64(sort.Search(len(thresholds.Values), func(i int) bool { return order.Compare(value, thresholds.Values[i]) < 0 })), nil
}
