package compare

import (
	"cmp"
	"fmt"
	"math"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A boundTest compares a value with base + offset, or base - offset. If that bound is undefined, any value is within it.
type boundTest func(value, base, offset types.Value, subtract bool) (order int, err error)

func registerInRange(r *fn.Registry) {
	declare := func(value, offset string, test boundTest) {
		r.Scalar(fmt.Sprintf("in_range(%s, %[1]s, %s, bool, bool) bool", value, offset),
			"whether a value is within the bound of a window's RANGE frame",
			func(_ *fn.Call, args []types.Value) (types.Value, error) {
				order, err := test(args[0], args[1], args[2], args[3].Bool())
				return types.NewBool(order == 0 || order < 0 == args[4].Bool()), err
			})
	}
	for _, offset := range []string{"int2", "int4", "int8"} {
		declare("int2", offset, intBound)
		declare("int4", offset, intBound)
	}
	declare("int8", "int8", intBound)
	declare("float4", "float8", floatBound)
	declare("float8", "float8", floatBound)
	declare("numeric", "numeric", numericBound)
}

func intBound(value, base, offset types.Value, subtract bool) (int, error) {
	step := offset.Int()
	if step < 0 {
		return 0, types.ErrFrameOffset
	}
	if subtract {
		step = -step
	}
	bound := base.Int() + step
	if overflowed := bound < base.Int() != (step < 0); overflowed {
		return cmp.Compare(0, step), nil
	}
	return cmp.Compare(value.Int(), bound), nil
}

func floatBound(value, base, offset types.Value, subtract bool) (int, error) {
	step := offset.Float()
	if math.IsNaN(step) || step < 0 {
		return 0, types.ErrFrameOffset
	}
	if subtract {
		step = -step
	}
	if math.IsNaN(value.Float()) || math.IsNaN(base.Float()) {
		return types.FloatOrder.Compare(value, base), nil
	}
	if bound := base.Float() + step; !math.IsNaN(bound) {
		return cmp.Compare(value.Float(), bound), nil
	}
	return 0, nil
}

func numericBound(value, base, offset types.Value, subtract bool) (int, error) {
	step := offset.Numeric()
	if step.IsNaN() || step.Sign() < 0 {
		return 0, types.ErrFrameOffset
	}
	if subtract {
		step = step.Neg()
	}
	if value.Numeric().IsNaN() || base.Numeric().IsNaN() {
		return value.Numeric().Cmp(base.Numeric()), nil
	}
	if bound := base.Numeric().Add(step); !bound.IsNaN() {
		return value.Numeric().Cmp(bound), nil
	}
	return 0, nil
}
