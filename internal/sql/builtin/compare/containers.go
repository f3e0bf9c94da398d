package compare

import (
	"cmp"
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerContainers(r *fn.Registry) {
	for _, c := range fn.AllComparisons() {
		f := r.Comparison(c, c.Symbol(), "array_"+c.Suffix(), types.AnyArray, types.AnyArray, types.AnyArray.Order)
		f.Scalar = func(call *fn.Call, args []types.Value) (types.Value, error) {
			order, err := Values(call.ArgTypes[0], args[0], args[1], c)
			return types.NewBool(c.Holds(order)), err
		}
		r.Operator(c.Symbol(), r.Scalar("record_"+c.Suffix()+"(record, record) bool", c.Words(),
			lift.Try2(func(a, b types.Value) (bool, error) {
				order, err := records(a.Row(), b.Row(), c)
				return c.Holds(order), err
			})))
	}
}

// Need returns t's Order, or fails if t does not have the comparison.
func Need(t *types.Type, c fn.Comparison) (types.Order, error) {
	switch {
	case t.Order != nil && t != types.Unknown && (t != types.Xid || c.IsEquality()):
		return t.Order, nil
	case c.IsEquality():
		return nil, sqlerr.New(sqlerr.UndefinedFunction, "could not identify an equality operator for type %s", t.SQLName)
	}
	return nil, sqlerr.New(sqlerr.UndefinedFunction, "could not identify a comparison function for type %s", t.SQLName)
}

// Values is Order.Compare with NULL last, and with the errors that only show once the values are known.
func Values(t *types.Type, a, b types.Value, c fn.Comparison) (int, error) {
	switch {
	case a.IsNull() || b.IsNull():
		return cmp.Compare(types.NewBool(a.IsNull()).Int(), types.NewBool(b.IsNull()).Int()), nil
	case t.OID == types.Record.OID:
		return records(a.Row(), b.Row(), c)
	case t.Elem != nil || t == types.AnyArray:
		return arrays(a, b, c)
	}
	return t.Order.Compare(a, b), nil
}

func arrays(x, y types.Value, c fn.Comparison) (int, error) {
	a, b := x.Array(), y.Array()
	if c.IsEquality() && !slices.Equal(a.Dims, b.Dims) && len(a.Values)+len(b.Values) > 0 {
		return 1, nil
	}
	if _, err := Need(a.Elem, c); err != nil {
		return 0, err
	}
	for i := range min(len(a.Values), len(b.Values)) {
		if order, err := Values(a.Elem, a.Values[i], b.Values[i], c); order != 0 || err != nil {
			return order, err
		}
	}
	return types.AnyArray.Order.Compare(x, y), nil
}

func records(a, b *types.Row, c fn.Comparison) (int, error) {
	for i := range min(len(a.Values), len(b.Values)) {
		t, other := a.Fields[i].Type, b.Fields[i].Type
		if t.OID != other.OID {
			return 0, sqlerr.New(sqlerr.DatatypeMismatch,
				"cannot compare dissimilar column types %s and %s at record column %d", t.SQLName, other.SQLName, i+1)
		}
		if _, err := Need(t, c); err != nil {
			return 0, err
		}
		if order, err := Values(t, a.Values[i], b.Values[i], c); order != 0 || err != nil {
			return order, err
		}
	}
	if len(a.Values) != len(b.Values) {
		return 0, sqlerr.New(sqlerr.DatatypeMismatch, "cannot compare record types with different numbers of columns")
	}
	return 0, nil
}
