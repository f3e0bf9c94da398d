// Package compare declares the comparison operators and functions of the basic types, arrays and records.
package compare

import (
	"cmp"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Register declares the chapter.
func Register(r *fn.Registry) {
	for _, t := range []*types.Type{types.Bool, types.Char, types.Name, types.BPChar, types.Bytea, types.Oid} {
		r.Comparisons(t.Name, t, t, t.Order)
	}
	for _, t := range []*types.Type{types.UUID, types.Numeric} {
		r.Comparisons(t.Name+"_", t, t, t.Order)
	}
	for _, family := range [][]*types.Type{{types.Int2, types.Int4, types.Int8}, {types.Float4, types.Float8}} {
		for _, left := range family {
			for _, right := range family {
				r.Comparisons(types.PairName(left, right), left, right, left.Order)
			}
		}
	}
	registerText(r)
	registerIdentifiers(r)
	registerContainers(r)
	registerInRange(r)
	r.Scalar("num_nulls(variadic any) int4", "how many arguments are null", countWhere(true)).WithNulls()
	r.Scalar("num_nonnulls(variadic any) int4", "how many arguments are not null", countWhere(false)).WithNulls()
}

func registerText(r *fn.Registry) {
	for _, c := range fn.AllComparisons() {
		name := "text_" + c.Suffix()
		if c.IsEquality() {
			name = "text" + c.Suffix()
		}
		r.Comparison(c, c.Symbol(), name, types.Text, types.Text, types.TextOrder)
		r.Comparison(c, c.Symbol(), "name"+c.Suffix()+"text", types.Name, types.Text, types.TextOrder)
		r.Comparison(c, c.Symbol(), "text"+c.Suffix()+"name", types.Text, types.Name, types.TextOrder)
		if c.IsEquality() {
			continue
		}
		for _, t := range []*types.Type{types.Text, types.BPChar} {
			r.Comparison(c, "~"+c.Symbol()+"~", t.Name+"_pattern_"+c.Suffix(), t, t, t.Order)
		}
	}
}

func registerIdentifiers(r *fn.Registry) {
	r.Comparisons("oidvector", types.OidVector, types.OidVector, types.OidVector.Order)
	for _, c := range []fn.Comparison{fn.Equal, fn.NotEqual} {
		name := "xid" + strings.Replace(c.Suffix(), "ne", "neq", 1)
		r.Comparison(c, c.Symbol(), name, types.Xid, types.Xid, types.IntOrder)
		r.Operator(c.Symbol(), r.Scalar(name+"int4(xid, int4) bool", c.Words(),
			lift.Pure2(func(a, b int64) bool { return c.Holds(cmp.Compare(uint32(a), uint32(b))) })))
	}
}

func countWhere(null bool) fn.Scalar {
	return func(c *fn.Call, args []types.Value) (types.Value, error) {
		args, _, known := c.Rest(args, 0)
		if !known {
			return types.Null, nil
		}
		var n int64
		for _, arg := range args {
			if arg.IsNull() == null {
				n++
			}
		}
		return types.NewInt(n), nil
	}
}
