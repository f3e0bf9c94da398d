// Package arrayfn declares the functions and operators of arrays.
package arrayfn

import (
	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Register declares the chapter.
func Register(r *fn.Registry) {
	registerShape(r)
	registerBuilding(r)
	registerSearching(r)
	r.Set("unnest(anyarray) anyelement", "the elements, as rows", unnest)
	r.Set("generate_subscripts(anyarray, int4) int4", "the subscripts of a dimension", subscripts)
	r.Set("generate_subscripts(anyarray, int4, bool) int4", "the subscripts of a dimension, backwards if asked", subscripts)
}

func registerShape(r *fn.Registry) {
	declare := func(name, doc string, measure func(types.Dim) int) {
		r.Scalar(name+"(anyarray, int4) int4", doc, lift.Pure2(func(a *types.Array, n int64) types.Value {
			if d, exists := dimension(a, n); exists {
				return types.NewInt(int64(measure(d)))
			}
			return types.Null
		}))
	}
	declare("array_lower", "first subscript of a dimension", func(d types.Dim) int { return d.Lower })
	declare("array_upper", "last subscript of a dimension", types.Dim.Upper)
	declare("array_length", "length of a dimension", func(d types.Dim) int { return d.Len })
	r.Scalar("cardinality(anyarray) int4", "number of elements", lift.Pure1(func(a *types.Array) int64 { return int64(len(a.Values)) }))
	r.Scalar("array_ndims(anyarray) int4", "number of dimensions", lift.Pure1(func(a *types.Array) types.Value {
		if len(a.Dims) == 0 {
			return types.Null
		}
		return types.NewInt(int64(len(a.Dims)))
	}))
	r.Scalar("array_dims(anyarray) text", "the bounds, as text", lift.Pure1(func(a *types.Array) types.Value {
		if len(a.Dims) == 0 {
			return types.Null
		}
		return types.NewText(string(types.AppendDims(nil, a.Dims)))
	}))
}

// dimension returns the nth dimension, from 1.
func dimension(a *types.Array, n int64) (d types.Dim, exists bool) {
	if n < 1 || n > int64(len(a.Dims)) {
		return d, false
	}
	return a.Dims[n-1], true
}

// lowerBound is the first subscript of the first dimension, and 1 if there is none.
func lowerBound(a *types.Array) int {
	if len(a.Dims) == 0 {
		return 1
	}
	return a.Dims[0].Lower
}

func unnest(c *fn.Call, args []types.Value, emit func([]types.Value) error) error {
	yield := c.Yield(emit)
	for _, element := range args[0].Array().Values {
		if err := yield(element); err != nil {
			return err
		}
	}
	return nil
}

func subscripts(c *fn.Call, args []types.Value, emit func([]types.Value) error) error {
	d, _ := dimension(args[0].Array(), args[1].Int())
	first, step := d.Lower, 1
	if len(args) > 2 && args[2].Bool() {
		first, step = d.Upper(), -1
	}
	yield := c.Yield(emit)
	for i := range d.Len {
		if err := yield(types.NewInt(int64(first + i*step))); err != nil {
			return err
		}
	}
	return nil
}
