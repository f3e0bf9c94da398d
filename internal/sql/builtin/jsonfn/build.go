package jsonfn

import (
	"cmp"
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func (f flavour) registerBuilders(r *fn.Registry) {
	r.Scalar(f.spell("to_$(anyelement) $"), "any value as JSON", f.convert).Stable()
	for _, args := range []string{"", "variadic any"} {
		r.Scalar(f.spell("$_build_array("+args+") $"), "an array of the arguments", f.buildArray).Stable().WithNulls()
		r.Scalar(f.spell("$_build_object("+args+") $"), "an object of alternating keys and values", f.buildObject).Stable().WithNulls()
	}
	r.Scalar(f.spell("$_object(text[]) $"), "an object of pairs of keys and values", f.objectOfPairs)
	r.Scalar(f.spell("$_object(text[], text[]) $"), "an object of keys and their values", f.objectOfColumns)
	if f == plain {
		for _, more := range []string{"", ", bool"} {
			r.Scalar("array_to_json(anyarray"+more+") json", "an array as JSON, on several lines if asked", f.convert).Stable()
			r.Scalar("row_to_json(record"+more+") json", "a record as JSON, on several lines if asked", f.convert).Stable()
		}
	}
}

func (f flavour) convert(c *fn.Call, args []types.Value) (types.Value, error) {
	e, separator := encoder{Call: c}, ","
	if len(args) > 1 && args[1].Bool() {
		separator = ",\n "
	}
	e.separated(c.ArgTypes[0], args[0], separator)
	return e.result(f)
}

func (f flavour) buildArray(c *fn.Call, args []types.Value) (types.Value, error) {
	values, of, known := c.Rest(args, 0)
	if !known {
		return types.Null, nil
	}
	e := encoder{Call: c, out: []byte("[")}
	for i, v := range values {
		e.comma(i, ", ")
		e.value(of[i], v)
	}
	e.text("]")
	return e.result(f)
}

func (f flavour) buildObject(c *fn.Call, args []types.Value) (types.Value, error) {
	values, of, known := c.Rest(args, 0)
	switch {
	case !known:
		return types.Null, nil
	case len(values)%2 != 0:
		return types.Null, invalid("argument list must have even number of elements").WithHint("Give keys and values in turn.")
	}
	return f.object(c, values, of, func(position int) error { return invalid("argument %d: key must not be null", position) })
}

// object takes keys and values in turn.
func (f flavour) object(c *fn.Call, values []types.Value, of []*types.Type, nullKey func(position int) error) (types.Value, error) {
	e := encoder{Call: c, out: []byte("{")}
	for i := 0; i < len(values) && e.err == nil; i += 2 {
		if values[i].IsNull() {
			return types.Null, nullKey(i + 1)
		}
		e.comma(i, ", ")
		e.field(of[i:], values[i:])
	}
	e.text("}")
	return e.result(f)
}

func (f flavour) objectOfTexts(c *fn.Call, values []types.Value) (types.Value, error) {
	return f.object(c, values, slices.Repeat([]*types.Type{types.Text}, len(values)), func(int) error {
		return sqlerr.New(sqlerr.NullValueNotAllowed, "null value not allowed for object key")
	})
}

func (f flavour) objectOfPairs(c *fn.Call, args []types.Value) (types.Value, error) {
	pairs := args[0].Array()
	switch {
	case len(pairs.Dims) > 2:
		return types.Null, errDimensions
	case len(pairs.Dims) == 2 && pairs.Dims[1].Len != 2:
		return types.Null, sqlerr.New(sqlerr.ArraySubscriptError, "array must have two columns")
	case len(pairs.Values)%2 != 0:
		return types.Null, sqlerr.New(sqlerr.ArraySubscriptError, "array must have even number of elements")
	}
	return f.objectOfTexts(c, pairs.Values)
}

func (f flavour) objectOfColumns(c *fn.Call, args []types.Value) (types.Value, error) {
	keys, values := args[0].Array(), args[1].Array()
	switch {
	case len(keys.Dims) > 1 || len(keys.Dims) != len(values.Dims):
		return types.Null, errDimensions
	case len(keys.Values) != len(values.Values):
		return types.Null, sqlerr.New(sqlerr.ArraySubscriptError, "mismatched array dimensions")
	}
	pairs := make([]types.Value, 0, 2*len(keys.Values))
	for i, key := range keys.Values {
		pairs = append(pairs, key, values.Values[i])
	}
	return f.objectOfTexts(c, pairs)
}

func (f flavour) registerAggregates(r *fn.Registry) {
	r.Aggregate(f.spell("$_agg(anyelement) $"), "an array of all values", func() fn.Accumulator {
		return &collector{flavour: f, opening: "[", closing: "]"}
	}).Stable().WithNulls()
	object := r.Aggregate(f.spell("$_object_agg(any, any) $"), "an object of all keys and values", func() fn.Accumulator {
		return &collector{flavour: f, opening: "{ ", closing: " }"}
	}).WithNulls()
	if f == plain {
		object.Stable()
	}
}

// A collector gathers the text of an array's elements, or of an object's fields.
type collector struct {
	flavour          flavour
	opening, closing string
	items            []byte
}

func (a *collector) Add(c *fn.Call, args []types.Value) error {
	e, before := encoder{Call: c, out: a.items}, len(a.items)
	e.comma(before, ", ")
	switch {
	case len(args) == 1:
		if isContainer(c.ArgTypes[0]) && !args[0].IsNull() {
			e.comma(before, "\n ")
		}
		e.value(c.ArgTypes[0], args[0])
	case args[0].IsNull():
		return invalid("field name must not be null")
	default:
		e.field(c.ArgTypes, args)
	}
	a.items = e.out
	return cmp.Or(e.err, c.Memory.Reserve(int64(len(e.out)-before)))
}

func (a *collector) Result(c *fn.Call, _ []types.Value) (types.Value, error) {
	if len(a.items) == 0 {
		return types.Null, nil
	}
	e := encoder{Call: c, out: slices.Concat([]byte(a.opening), a.items, []byte(a.closing))}
	return e.result(a.flavour)
}
