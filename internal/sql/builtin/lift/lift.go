// Package lift turns ordinary Go functions into SQL functions, so that those need not unpack and pack values.
// Pure functions cannot fail, Try functions can, and Call functions also see the statement.
package lift

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/decimal"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Native is a Go type that SQL values are held as. A types.Value passes through, and so can be NULL.
type Native interface {
	bool | int64 | float64 | string | *decimal.Decimal | *types.Array | types.Value
}

// A converter unpacks and packs values of one Go type.
type converter[T any] struct {
	from func(types.Value) T
	to   func(T) types.Value
}

func same(v types.Value) types.Value { return v }

func converterOf[T Native]() converter[T] {
	for _, candidate := range []any{
		converter[bool]{types.Value.Bool, types.NewBool},
		converter[int64]{types.Value.Int, types.NewInt},
		converter[float64]{types.Value.Float, types.NewFloat},
		converter[string]{types.Value.Text, types.NewText},
		converter[*decimal.Decimal]{types.Value.Numeric, types.NewNumeric},
		converter[*types.Array]{types.Value.Array, types.NewRef[types.Array]},
		converter[types.Value]{same, same},
	} {
		if c, fits := candidate.(converter[T]); fits {
			return c
		}
	}
	panic("a Native type has no converter")
}

func (c converter[T]) result(r T, err error) (types.Value, error) {
	if err != nil {
		return types.Null, err
	}
	return c.to(r), nil
}

// Identity returns its argument.
func Identity(_ *fn.Call, args []types.Value) (types.Value, error) { return args[0], nil }

// Pure1 lifts a function of one argument.
func Pure1[A, R Native](f func(A) R) fn.Scalar {
	a, r := converterOf[A](), converterOf[R]()
	return func(_ *fn.Call, args []types.Value) (types.Value, error) { return r.to(f(a.from(args[0]))), nil }
}

// Pure2 lifts a function of two arguments.
func Pure2[A, B, R Native](f func(A, B) R) fn.Scalar {
	a, b, r := converterOf[A](), converterOf[B](), converterOf[R]()
	return func(_ *fn.Call, args []types.Value) (types.Value, error) {
		return r.to(f(a.from(args[0]), b.from(args[1]))), nil
	}
}

// Try1 lifts a function of one argument.
func Try1[A, R Native](f func(A) (R, error)) fn.Scalar {
	a, r := converterOf[A](), converterOf[R]()
	return func(_ *fn.Call, args []types.Value) (types.Value, error) { return r.result(f(a.from(args[0]))) }
}

// Try2 lifts a function of two arguments.
func Try2[A, B, R Native](f func(A, B) (R, error)) fn.Scalar {
	a, b, r := converterOf[A](), converterOf[B](), converterOf[R]()
	return func(_ *fn.Call, args []types.Value) (types.Value, error) {
		return r.result(f(a.from(args[0]), b.from(args[1])))
	}
}

// Try3 lifts a function of three arguments.
func Try3[A, B, C, R Native](f func(A, B, C) (R, error)) fn.Scalar {
	return Call3(func(_ *fn.Call, a A, b B, c C) (R, error) { return f(a, b, c) })
}

// Call1 lifts a function of one argument.
func Call1[A, R Native](f func(*fn.Call, A) (R, error)) fn.Scalar {
	a, r := converterOf[A](), converterOf[R]()
	return func(call *fn.Call, args []types.Value) (types.Value, error) {
		return r.result(f(call, a.from(args[0])))
	}
}

// Call2 lifts a function of two arguments.
func Call2[A, B, R Native](f func(*fn.Call, A, B) (R, error)) fn.Scalar {
	a, b, r := converterOf[A](), converterOf[B](), converterOf[R]()
	return func(call *fn.Call, args []types.Value) (types.Value, error) {
		return r.result(f(call, a.from(args[0]), b.from(args[1])))
	}
}

// Call3 lifts a function of three arguments.
func Call3[A, B, C, R Native](f func(*fn.Call, A, B, C) (R, error)) fn.Scalar {
	a, b, c, r := converterOf[A](), converterOf[B](), converterOf[C](), converterOf[R]()
	return func(call *fn.Call, args []types.Value) (types.Value, error) {
		return r.result(f(call, a.from(args[0]), b.from(args[1]), c.from(args[2])))
	}
}

// Padded lets f serve a shorter overload: the constants stand for the arguments that it lacks.
func Padded(f fn.Scalar, constants ...types.Value) fn.Scalar {
	return func(c *fn.Call, args []types.Value) (types.Value, error) { return f(c, slices.Concat(args, constants)) }
}
