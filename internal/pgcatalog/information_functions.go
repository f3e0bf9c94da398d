package pgcatalog

import (
	"strings"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// standardHelpers declares information_schema's own functions, which drivers call too.
func (d declarer) standardHelpers() {
	d.Set("information_schema._pg_expandarray(anyarray) (x anyelement, n int4)", "each element of an array, with its place from 1", expandArray)
	measure := func(name, result, doc string, of func(*types.Type, int32) types.Value) {
		d.Scalar("information_schema._pg_"+name+"(typid oid, typmod int4) "+result, doc, func(_ *fn.Call, args []types.Value) (types.Value, error) {
			if t := types.ByOID(asOID(args[0])); t != nil {
				return of(t, int32(args[1].Int())), nil
			}
			return types.Null, nil
		})
	}
	measure("char_max_length", "int4", "the most characters that a type holds", maxCharacters)
	measure("char_octet_length", "int4", "the most bytes that a type of text holds", maxBytes)
	measure("numeric_precision", "int4", "the digits of a type of number", numericPrecision)
	measure("numeric_precision_radix", "int4", "the base of those digits", numericRadix)
	measure("numeric_scale", "int4", "the digits after the point of an exact type", numericScale)
	measure("datetime_precision", "int4", "the digits of a fraction of a second", secondsPrecision)
	measure("interval_type", "text", "the fields that an interval is limited to", intervalFields)
}

func expandArray(c *fn.Call, args []types.Value, emit func([]types.Value) error) error {
	array := args[0].Array()
	if len(array.Dims) == 0 {
		return nil
	}
	for i := range array.Dims[0].Len {
		if err := c.Step(); err != nil {
			return err
		}
		// One subscript selects no element of an array that has more dimensions.
		if err := emit([]types.Value{either(len(array.Dims) == 1, array.Values[i], types.Null), number(i + 1)}); err != nil {
			return err
		}
	}
	return nil
}

func maxCharacters(t *types.Type, modifier int32) types.Value {
	return either((t == types.Varchar || t == types.BPChar) && modifier >= 0, number(types.DeclaredLength(modifier)), types.Null)
}

func maxBytes(t *types.Type, modifier int32) types.Value {
	switch {
	case t != types.Text && t != types.Varchar && t != types.BPChar:
		return types.Null
	case modifier < 0:
		return number(1 << 30)
	}
	return number(utf8.UTFMax * types.DeclaredLength(modifier))
}

var binaryDigits = map[*types.Type]int{types.Int2: 16, types.Int4: 32, types.Int8: 64, types.Float4: 24, types.Float8: 53}

func numericPrecision(t *types.Type, modifier int32) types.Value {
	if t == types.Numeric && modifier >= 0 {
		precision, _ := types.DeclaredDigits(modifier)
		return number(precision)
	}
	return either(binaryDigits[t] > 0, number(binaryDigits[t]), types.Null)
}

func numericRadix(t *types.Type, _ int32) types.Value {
	return either(t == types.Numeric, number(10), either(binaryDigits[t] > 0, number(2), types.Null))
}

func numericScale(t *types.Type, modifier int32) types.Value {
	if t == types.Numeric && modifier >= 0 {
		_, scale := types.DeclaredDigits(modifier)
		return number(scale)
	}
	return either(t == types.Int2 || t == types.Int4 || t == types.Int8, number(0), types.Null)
}

func secondsPrecision(t *types.Type, modifier int32) types.Value {
	const fullPrecision, precisionBits = 6, 0xffff
	switch t {
	case types.Date:
		return number(0)
	case types.Time, types.Timestamp, types.TimestampTZ, types.Interval:
		return number(min(modifier&precisionBits, fullPrecision))
	}
	return types.Null
}

func intervalFields(t *types.Type, modifier int32) types.Value {
	if t != types.Interval {
		return types.Null
	}
	_, limits, limited := strings.Cut(types.Format(t, modifier), " ")
	return either(limited, text(strings.ToUpper(limits)), types.Null)
}
