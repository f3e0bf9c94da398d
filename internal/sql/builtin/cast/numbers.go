package cast

import (
	"fmt"
	"math"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/decimal"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerNumbers(r *fn.Registry) {
	// A cast is implicit when it goes up this ladder.
	ladder := []*types.Type{types.Int2, types.Int4, types.Int8, types.Numeric, types.Float4, types.Float8}
	for i, from := range ladder {
		for j, to := range ladder {
			if i < j {
				declare(r, fn.Implicit, from, to, conversion(from, to))
			} else if i > j {
				declare(r, fn.Assignment, from, to, conversion(from, to))
			}
		}
	}
	declare(r, fn.Explicit, types.Int4, types.Bool, lift.Pure1(func(n int64) bool { return n != 0 }))
	declare(r, fn.Explicit, types.Bool, types.Int4, lift.Identity)
	r.Cast(fn.Implicit, r.Scalar("numeric(numeric, int4) numeric", "round to a declared precision and scale", lift.Try2(fitNumeric)))
}

func conversion(from, to *types.Type) fn.Scalar {
	switch {
	case from.Order == types.IntOrder:
		return fromInteger(to)
	case from == types.Numeric:
		return fromNumeric(to)
	case to == types.Numeric:
		digits := 15
		if from == types.Float4 {
			digits = 6
		}
		return lift.Pure1(func(f float64) *decimal.Decimal { return decimal.FromFloat(f, digits) })
	case to == types.Float8:
		return lift.Identity
	case to == types.Float4:
		return lift.Try1(narrowFloat)
	}
	return lift.Try1(func(f float64) (types.Value, error) {
		if f = math.RoundToEven(f); f >= -(1<<63) && f < 1<<63 {
			return to.CheckedInt(int64(f))
		}
		return types.Null, to.OutOfRange()
	})
}

func fromInteger(to *types.Type) fn.Scalar {
	switch to {
	case types.Numeric:
		return lift.Pure1(decimal.FromInt)
	case types.Float4:
		return lift.Pure1(func(n int64) float64 { return float64(float32(n)) })
	case types.Float8:
		return lift.Pure1(func(n int64) float64 { return float64(n) })
	}
	return func(_ *fn.Call, args []types.Value) (types.Value, error) { return to.CheckedInt(args[0].Int()) }
}

func fromNumeric(to *types.Type) fn.Scalar {
	if to.Order == types.FloatOrder {
		return lift.Try1(func(d *decimal.Decimal) (types.Value, error) { return to.Parse(nil, d.String()) })
	}
	return lift.Try1(func(d *decimal.Decimal) (types.Value, error) {
		n, fits := d.Int64()
		switch {
		case d.IsNaN():
			return types.Null, sqlerr.New(sqlerr.FeatureNotSupported, "cannot convert NaN to %s", to.SQLName)
		case d.IsInf():
			return types.Null, sqlerr.New(sqlerr.FeatureNotSupported, "cannot convert infinity to %s", to.SQLName)
		case !fits:
			return types.Null, to.OutOfRange()
		}
		return to.CheckedInt(n)
	})
}

func narrowFloat(f float64) (float64, error) {
	narrow := types.Float4.Narrow(f)
	switch {
	case math.IsInf(narrow, 0) && !math.IsInf(f, 0):
		return 0, types.ErrFloatOverflow
	case narrow == 0 && f != 0:
		return 0, types.ErrFloatUnderflow
	}
	return narrow, nil
}

func fitNumeric(d *decimal.Decimal, modifier int64) (*decimal.Decimal, error) {
	precision, scale := types.DeclaredDigits(int32(modifier))
	if precision < 0 || d.IsNaN() {
		return d, nil
	}
	var problem string
	switch d = d.Round(scale); {
	case d.IsInf():
		problem = "cannot hold an infinite value"
	case d.IsZero() || d.Magnitude() <= precision-scale:
		return d, nil
	case precision == scale:
		problem = "must round to an absolute value less than 1"
	default:
		problem = fmt.Sprintf("must round to an absolute value less than 10^%d", precision-scale)
	}
	return nil, sqlerr.New(sqlerr.NumericValueOutOfRange, "numeric field overflow").
		WithDetail("A field with precision %d, scale %d %s.", precision, scale, problem)
}
