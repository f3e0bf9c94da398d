package bind

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// The functions here serve plans that the binder builds. They are in no registry, so that no query can name them.

// nameByte is name[i]: a name is an array of "char" from 0, padded with zeros.
var nameByte = &fn.Function{
	Name: "name_subscript", Args: []fn.Arg{{Type: types.Name}, {Type: types.Int4}}, Result: types.Char, Volatility: fn.Immutable,
	Scalar: func(_ *fn.Call, args []types.Value) (types.Value, error) {
		name, i := args[0].Text(), args[1].Int()
		switch {
		case i < 0 || i >= int64(types.Name.Length):
			return types.Null, nil
		case i >= int64(len(name)):
			return types.NewInt(0), nil
		}
		return types.NewInt(int64(name[i])), nil
	},
}

// checkedRecord passes on a record whose fields no type told, if they are those of a column definition list.
var checkedRecord = &fn.Function{
	Name: "checked_record", Args: []fn.Arg{{Type: types.Record}}, Result: types.Record, Volatility: fn.Immutable,
	Scalar: func(c *fn.Call, args []types.Value) (types.Value, error) {
		got, want := args[0].Row().Fields, c.Result.Fields
		if len(got) != len(want) {
			return types.Null, errRowMismatch.WithDetail("Returned row contains %d attribute%s, but query expects %d.", len(got), plural(len(got)), len(want))
		}
		for i, f := range got {
			if f.Type.OID != want[i].Type.OID {
				return types.Null, errRowMismatch.WithDetail("Returned type %s at ordinal position %d, but query expects %s.",
					f.Type.SQLName, i+1, want[i].Type.SQLName)
			}
		}
		return args[0], nil
	},
}

var errRowMismatch = sqlerr.New(sqlerr.DatatypeMismatch, "function return row and query-specified return row do not match")

// anyValue carries a column through a grouping by its table's key.
var anyValue = &fn.Function{
	Name: "any_value", Args: []fn.Arg{{Type: types.AnyElement}}, Result: types.AnyElement, Volatility: fn.Immutable,
	Aggregate: func() fn.Accumulator { return &firstValue{} },
}

type firstValue struct{ value types.Value }

func (f *firstValue) Add(c *fn.Call, args []types.Value) error {
	if !f.value.IsNull() {
		return nil
	}
	f.value = args[0]
	return c.Memory.Reserve(f.value.Size())
}

func (f *firstValue) Result(*fn.Call, []types.Value) (types.Value, error) { return f.value, nil }
