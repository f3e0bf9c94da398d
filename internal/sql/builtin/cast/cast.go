// Package cast declares the casts between the basic types, and those that apply their type modifiers.
package cast

import (
	"fmt"
	"math"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Register declares the chapter.
func Register(r *fn.Registry) {
	registerNumbers(r)
	registerStrings(r)
	registerOIDs(r)
}

// declare adds a cast whose function is named after its target.
func declare(r *fn.Registry, context fn.CastContext, from, to *types.Type, impl fn.Scalar) *fn.Function {
	signature := fmt.Sprintf("%s(%s) %[1]s", to.Name, from.Name)
	return r.Cast(context, r.Scalar(signature, fmt.Sprintf("convert %s to %s", from.Name, to.Name), impl))
}

// reinterpret is a cast that PostgreSQL does without a function, because it keeps an int4 and an OID in the same four
// bytes. Here the sign must change, so there is a function, but it is not one of pg_proc's.
func reinterpret(from, to *types.Type, convert func(int64) int64) *fn.Function {
	return &fn.Function{
		Schema: "pg_catalog", Name: to.Name, Args: []fn.Arg{{Type: from}}, Result: to,
		Volatility: fn.Immutable, Scalar: lift.Pure1(convert),
	}
}

func registerOIDs(r *fn.Registry) {
	fromInt8 := declare(r, fn.Implicit, types.Int8, types.Oid, lift.Try1(func(n int64) (int64, error) {
		if n < 0 || n > math.MaxUint32 {
			return 0, sqlerr.New(sqlerr.NumericValueOutOfRange, "OID out of range")
		}
		return n, nil
	}))
	toInt8 := declare(r, fn.Assignment, types.Oid, types.Int8, lift.Identity)
	for _, t := range append(types.RegTypes(), types.Oid) {
		for _, from := range []*types.Type{types.Int2, types.Int4} {
			r.CastWith(fn.Implicit, from, t, reinterpret(from, t, func(n int64) int64 { return n & math.MaxUint32 }))
		}
		r.CastWith(fn.Assignment, t, types.Int4, reinterpret(t, types.Int4, types.Int4.Wrap))
		if t != types.Oid {
			r.CastWith(fn.Implicit, types.Int8, t, fromInt8)
			r.CastWith(fn.Assignment, t, types.Int8, toInt8)
			interchangeable(r, types.Oid, t)
		}
	}
	interchangeable(r, types.RegProc, types.RegProcedure)
	interchangeable(r, types.RegOper, types.RegOperator)
	byName := declare(r, fn.Implicit, types.Text, types.RegClass, lift.Call1(func(c *fn.Call, name string) (types.Value, error) {
		if c.Names == nil {
			return types.Null, types.ErrNoNames
		}
		oid, err := c.Names.OIDOf(types.RegClass, name) // digits too are a name here
		return types.NewInt(int64(oid)), err
	})).Stable()
	r.CastWith(fn.Implicit, types.Varchar, types.RegClass, byName)
}

func interchangeable(r *fn.Registry, a, b *types.Type) {
	r.CastWith(fn.Implicit, a, b, nil)
	r.CastWith(fn.Implicit, b, a, nil)
}
