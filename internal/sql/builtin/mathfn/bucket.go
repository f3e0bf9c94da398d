package mathfn

import (
	"math"
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/decimal"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func registerBuckets(r *fn.Registry) {
	const doc = "which of so many equal buckets between two bounds a value falls in"
	r.Scalar("width_bucket(float8, float8, float8, int4) int4", doc, widthBucket(types.Float8, floatBucket))
	r.Scalar("width_bucket(numeric, numeric, numeric, int4) int4", doc, widthBucket(types.Numeric, numericBucket))
}

// widthBucket checks the arguments and places values outside the bounds. inside places the rest, from 0.
func widthBucket(t *types.Type, inside func(value, first, last types.Value, count int64) int64) fn.Scalar {
	invalid := func(message string) (types.Value, error) {
		return types.Null, sqlerr.New(sqlerr.InvalidArgumentForWidthBucket, "%s", message)
	}
	isNaN := func(v types.Value) bool { return math.IsNaN(v.Float()) }
	isInfinite := func(v types.Value) bool { return isInf(v.Float()) }
	if t == types.Numeric {
		isNaN = func(v types.Value) bool { return v.Numeric().IsNaN() }
		isInfinite = func(v types.Value) bool { return v.Numeric().IsInf() }
	}
	return func(_ *fn.Call, args []types.Value) (types.Value, error) {
		value, first, last, count := args[0], args[1], args[2], args[3].Int()
		switch direction := t.Order.Compare(last, first); {
		case count <= 0:
			return invalid("count must be greater than zero")
		case slices.ContainsFunc(args[:3], isNaN):
			return invalid("operand, lower bound, and upper bound cannot be NaN")
		case isInfinite(first) || isInfinite(last):
			return invalid("lower and upper bounds must be finite")
		case direction == 0:
			return invalid("lower bound cannot equal upper bound")
		case t.Order.Compare(value, first) == -direction:
			return types.NewInt(0), nil
		case t.Order.Compare(value, last) != -direction:
			return types.Int4.CheckedInt(count + 1)
		}
		return types.Int4.CheckedInt(inside(value, first, last, count) + 1)
	}
}

func floatBucket(value, first, last types.Value, count int64) int64 {
	offset, width := value.Float()-first.Float(), last.Float()-first.Float()
	if isInf(width) || isInf(float64(count)*offset) {
		return int64(float64(count) * ((value.Float()/2 - first.Float()/2) / (last.Float()/2 - first.Float()/2)))
	}
	return int64(float64(count)*offset/width+1) - 1
}

func numericBucket(value, first, last types.Value, count int64) int64 {
	scaled := value.Numeric().Sub(first.Numeric()).Mul(decimal.FromInt(count))
	quotient, _ := scaled.Div(last.Numeric().Sub(first.Numeric())) // the bounds differ, and the result is at most count
	bucket, _ := quotient.Floor().Int64()
	return bucket
}
