package mathfn

import (
	"math"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/libm"
	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/decimal"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func registerFloatOperators(r *fn.Registry) {
	family := []*types.Type{types.Float4, types.Float8}
	declareArithmetic(r, family, floatOperation(AddFloats), floatOperation(subtractFloats),
		floatOperation(multiplyFloats), floatOperation(divideFloats))
	for _, t := range family {
		declareSigns(r, t, shortSignNames, lift.Pure1(func(f float64) float64 { return -f }), lift.Pure1(math.Abs))
	}
	r.Operator("^", r.Scalar(binary("dpow", types.Float8), "raise to a power", lift.Try2(power)))
	r.Operator("|/", r.Scalar(unary("dsqrt", types.Float8), "square root", lift.Try1(squareRoot)))
	r.Operator("||/", r.Scalar(unary("dcbrt", types.Float8), "cube root", lift.Pure1(libm.Cbrt)))
}

func registerFloatFunctions(r *fn.Registry) {
	declare := func(names, doc string, impl fn.Scalar) {
		for name := range strings.FieldsSeq(names) {
			r.Scalar(unary(name, types.Float8), doc, impl)
		}
	}
	declare("ceil ceiling", "round up to an integer", lift.Pure1(math.Ceil))
	declare("floor", "round down to an integer", lift.Pure1(math.Floor))
	declare("round dround", "round to the nearest integer, halves to even", lift.Pure1(math.RoundToEven))
	declare("trunc dtrunc", "round toward zero", lift.Pure1(math.Trunc))
	declare("sign", "-1, 0 or 1", lift.Pure1(sign))
	declare("sqrt", "square root", lift.Try1(squareRoot))
	declare("cbrt", "cube root", lift.Pure1(libm.Cbrt))
	declare("exp dexp", "e raised to a power", lift.Try1(exponential))
	declare("ln dlog1", "natural logarithm", logarithm(libm.Log))
	declare("log log10 dlog10", "logarithm to base 10", logarithm(libm.Log10))
	declare("degrees", "radians to degrees",
		lift.Try1(func(f float64) (float64, error) { return divideFloats(types.Float8, f, radiansPerDegree) }))
	declare("radians", "degrees to radians",
		lift.Try1(func(f float64) (float64, error) { return multiplyFloats(types.Float8, f, radiansPerDegree) }))
	for _, name := range []string{"pow", "power"} {
		r.Scalar(binary(name, types.Float8), "raise to a power", lift.Try2(power))
	}
	r.Scalar("pi() float8", "the constant pi", lift.Padded(lift.Identity, types.NewFloat(math.Pi)))
}

func floatOperation(op func(t *types.Type, a, b float64) (float64, error)) operation {
	return func(t *types.Type) fn.Scalar {
		return func(_ *fn.Call, args []types.Value) (types.Value, error) {
			f, err := op(t, args[0].Float(), args[1].Float())
			return types.NewFloat(f), err
		}
	}
}

func isInf(f float64) bool { return math.IsInf(f, 0) }

// checked fails when a result is an infinity or zero that its arguments do not account for.
func checked(f float64, mayBeInf, mayBeZero bool) (float64, error) {
	switch {
	case isInf(f) && !mayBeInf:
		return 0, types.ErrFloatOverflow
	case f == 0 && !mayBeZero:
		return 0, types.ErrFloatUnderflow
	}
	return f, nil
}

// AddFloats returns a + b in the float type t, or fails on overflow.
func AddFloats(t *types.Type, a, b float64) (float64, error) {
	return checked(t.Narrow(a+b), isInf(a) || isInf(b), true)
}

func subtractFloats(t *types.Type, a, b float64) (float64, error) { return AddFloats(t, a, -b) }

func multiplyFloats(t *types.Type, a, b float64) (float64, error) {
	return checked(t.Narrow(a*b), isInf(a) || isInf(b), a == 0 || b == 0)
}

func divideFloats(t *types.Type, a, b float64) (float64, error) {
	if b == 0 && !math.IsNaN(a) {
		return 0, decimal.ErrDivisionByZero
	}
	return checked(t.Narrow(a/b), isInf(a), a == 0 || isInf(b))
}

func sign(f float64) float64 {
	if f == 0 || math.IsNaN(f) {
		return 0
	}
	return math.Copysign(1, f)
}

func squareRoot(f float64) (float64, error) {
	if f < 0 {
		return 0, decimal.ErrNegativeRoot
	}
	return math.Sqrt(f), nil
}

func exponential(f float64) (float64, error) { return checked(libm.Exp(f), isInf(f), isInf(f)) }

func logarithm(log func(float64) float64) fn.Scalar {
	return lift.Try1(func(f float64) (float64, error) {
		switch {
		case f == 0:
			return 0, decimal.ErrLogOfZero
		case f < 0:
			return 0, decimal.ErrLogOfNegative
		}
		return log(f), nil
	})
}

func power(x, y float64) (float64, error) {
	switch {
	case math.IsNaN(y):
	case x == 0 && y < 0:
		return 0, decimal.ErrZeroPower
	case x < 0 && math.Floor(y) != y:
		return 0, decimal.ErrComplexPower
	}
	infinite := isInf(x) || isInf(y)
	return checked(libm.Pow(x, y), infinite, infinite || x == 0)
}
