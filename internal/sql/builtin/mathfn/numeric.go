package mathfn

import (
	"math/big"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/decimal"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

type number = *decimal.Decimal

// maxFactorial is the largest argument whose factorial fits a numeric.
const maxFactorial = 32177

func registerNumerics(r *fn.Registry) {
	t := types.Numeric
	r.Operator("+", r.Scalar(binary("numeric_add", t), "add", exact(number.Add)))
	r.Operator("-", r.Scalar(binary("numeric_sub", t), "subtract", exact(number.Sub)))
	r.Operator("*", r.Scalar(binary("numeric_mul", t), "multiply", exact(number.Mul)))
	r.Operator("/", r.Scalar(binary("numeric_div", t), "divide", lift.Try2(number.Div)))
	r.Operator("%", r.Scalar(binary("numeric_mod", t), "remainder", lift.Try2(number.Mod)))
	r.Operator("^", r.Scalar(binary("numeric_power", t), "raise to a power", slow(lift.Try2(number.Pow))))
	declareSigns(r, t, [3]string{"_uplus", "_uminus", "_abs"}, lift.Pure1(number.Neg), lift.Pure1(number.Abs))

	declare := func(signature func(string, *types.Type) string, names, doc string, impl fn.Scalar) {
		for name := range strings.FieldsSeq(names) {
			r.Scalar(signature(name, t), doc, impl)
		}
	}
	log := slow(lift.Try2(number.Log))
	declare(binary, "mod", "remainder", lift.Try2(number.Mod))
	declare(binary, "div numeric_div_trunc", "quotient, cut to an integer", lift.Try2(number.Quo))
	declare(binary, "pow power", "raise to a power", slow(lift.Try2(number.Pow)))
	declare(binary, "gcd", "greatest common divisor", slow(lift.Pure2(number.GCD)))
	declare(binary, "lcm", "least common multiple", slow(exact(numericLCM)))
	declare(binary, "log numeric_log", "logarithm to the base given first",
		slow(lift.Try2(func(base, d number) (number, error) { return d.Log(base) })))
	declare(unary, "log log10", "logarithm to base 10", lift.Padded(log, types.NewNumeric(decimal.FromInt(10))))
	declare(unary, "ln numeric_ln", "natural logarithm", slow(lift.Try1(number.Ln)))
	declare(unary, "exp numeric_exp", "e raised to a power", slow(lift.Try1(number.Exp)))
	declare(unary, "sqrt numeric_sqrt", "square root", slow(lift.Try1(number.Sqrt)))
	declare(unary, "ceil ceiling", "round up to an integer", lift.Try1(func(d number) (number, error) { return d.Ceil().Checked() }))
	declare(unary, "floor", "round down to an integer", lift.Try1(func(d number) (number, error) { return d.Floor().Checked() }))
	declare(unary, "sign", "-1, 0 or 1", lift.Pure1(numericSign))
	declare(unary, "trim_scale", "drop the zeros that end the fraction", lift.Pure1(number.Trim))
	declare(unary, "numeric_inc", "add one", lift.Padded(exact(number.Add), types.NewNumeric(decimal.One)))
	declareRounding(r, "round", "round, halves away from zero", number.Round)
	declareRounding(r, "trunc", "round toward zero", number.Trunc)
	r.Scalar("scale(numeric) int4", "digits after the point", lift.Pure1(scale))
	r.Scalar("min_scale(numeric) int4", "digits needed after the point", lift.Pure1(func(d number) types.Value { return scale(d.Trim()) }))
	r.Scalar("factorial(int8) numeric", "factorial", slow(lift.Try1(factorial)))
}

func exact(op func(a, b number) number) fn.Scalar {
	return lift.Try2(func(a, b number) (number, error) { return op(a, b).Checked() })
}

// slow looks for cancellation before each call of a function that can take milliseconds.
func slow(f fn.Scalar) fn.Scalar {
	return func(c *fn.Call, args []types.Value) (types.Value, error) {
		if err := c.Stopped(); err != nil {
			return types.Null, err
		}
		return f(c, args)
	}
}

func declareRounding(r *fn.Registry, name, doc string, round func(number, int) number) {
	r.Scalar(unary(name, types.Numeric), doc, lift.Try1(func(d number) (number, error) { return round(d, 0).Checked() }))
	r.Scalar(name+"(numeric, int4) numeric", doc+", to so many places",
		lift.Try2(func(d number, places int64) (number, error) { return round(d, int(places)).Checked() }))
}

func numericSign(d number) number {
	if d.IsNaN() {
		return d
	}
	return decimal.FromInt(int64(d.Sign()))
}

func scale(d number) types.Value {
	if !d.IsFinite() {
		return types.Null
	}
	return types.NewInt(int64(d.Scale()))
}

func numericLCM(a, b number) number {
	divisor := a.GCD(b)
	if divisor.IsNaN() || divisor.IsZero() {
		return divisor
	}
	return a.DivAt(divisor, 0).Mul(b).Abs().Round(divisor.Scale())
}

func factorial(n int64) (number, error) {
	switch {
	case n < 0:
		return nil, sqlerr.New(sqlerr.NumericValueOutOfRange, "factorial of a negative number is undefined")
	case n > maxFactorial:
		return nil, decimal.ErrOverflow
	}
	return decimal.FromBig(new(big.Int).MulRange(1, n), 0), nil
}
