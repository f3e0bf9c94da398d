package mathfn

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/decimal"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func registerIntegers(r *fn.Registry) {
	family := []*types.Type{types.Int2, types.Int4, types.Int8}
	declareArithmetic(r, family, addInts, subtractInts, multiplyInts, divideInts)
	for _, t := range family {
		declareSigns(r, t, shortSignNames,
			lift.Try1(func(n int64) (types.Value, error) { return negateInt(t, n) }),
			lift.Try1(func(n int64) (types.Value, error) { return unsignedInt(t, magnitude(n)) }))
		r.Operator("%", r.Scalar(binary(t.Name+"mod", t), "remainder", modInts))
		r.Scalar(binary("mod", t), "remainder", modInts)
		registerBits(r, t)
	}
	for _, t := range family[1:] {
		r.Scalar(binary("gcd", t), "greatest common divisor",
			lift.Try2(func(a, b int64) (types.Value, error) { return unsignedInt(t, gcd(magnitude(a), magnitude(b))) }))
		r.Scalar(binary("lcm", t), "least common multiple",
			lift.Try2(func(a, b int64) (types.Value, error) { return lcm(t, magnitude(a), magnitude(b)) }))
	}
}

func registerBits(r *fn.Registry, t *types.Type) {
	r.Operator("&", r.Scalar(binary(t.Name+"and", t), "bitwise and", lift.Pure2(func(a, b int64) int64 { return a & b })))
	r.Operator("|", r.Scalar(binary(t.Name+"or", t), "bitwise or", lift.Pure2(func(a, b int64) int64 { return a | b })))
	r.Operator("#", r.Scalar(binary(t.Name+"xor", t), "bitwise exclusive or", lift.Pure2(func(a, b int64) int64 { return a ^ b })))
	r.Operator("~", r.Scalar(unary(t.Name+"not", t), "bitwise not", lift.Pure1(func(a int64) int64 { return ^a })))
	// A shift's count wraps as in the processors that PostgreSQL leaves it to.
	mask := int64(8*max(t.Length, 4) - 1)
	r.Operator("<<", r.Scalar(fmt.Sprintf("%sshl(%[1]s, int4) %[1]s", t.Name), "shift left",
		lift.Pure2(func(a, n int64) int64 { return t.Wrap(a << (n & mask)) })))
	r.Operator(">>", r.Scalar(fmt.Sprintf("%sshr(%[1]s, int4) %[1]s", t.Name), "shift right",
		lift.Pure2(func(a, n int64) int64 { return a >> (n & mask) })))
}

func addInts(t *types.Type) fn.Scalar {
	return func(_ *fn.Call, args []types.Value) (types.Value, error) {
		a, b := args[0].Int(), args[1].Int()
		if sum := a + b; (a^sum)&(b^sum) >= 0 {
			return t.CheckedInt(sum)
		}
		return types.Null, t.OutOfRange()
	}
}

func subtractInts(t *types.Type) fn.Scalar {
	return func(_ *fn.Call, args []types.Value) (types.Value, error) {
		a, b := args[0].Int(), args[1].Int()
		if difference := a - b; (a^b)&(a^difference) >= 0 {
			return t.CheckedInt(difference)
		}
		return types.Null, t.OutOfRange()
	}
}

func multiplyInts(t *types.Type) fn.Scalar {
	return func(_ *fn.Call, args []types.Value) (types.Value, error) {
		a, b := args[0].Int(), args[1].Int()
		high, low := bits.Mul64(magnitude(a), magnitude(b))
		if high != 0 || low > 1<<63 || low == 1<<63 && a^b >= 0 {
			return types.Null, t.OutOfRange()
		}
		return t.CheckedInt(a * b)
	}
}

func divideInts(t *types.Type) fn.Scalar {
	return func(_ *fn.Call, args []types.Value) (types.Value, error) {
		switch args[1].Int() {
		case 0:
			return types.Null, decimal.ErrDivisionByZero
		case -1:
			return negateInt(t, args[0].Int())
		}
		return types.NewInt(args[0].Int() / args[1].Int()), nil
	}
}

func modInts(_ *fn.Call, args []types.Value) (types.Value, error) {
	if args[1].Int() == 0 {
		return types.Null, decimal.ErrDivisionByZero
	}
	return types.NewInt(args[0].Int() % args[1].Int()), nil
}

func negateInt(t *types.Type, n int64) (types.Value, error) {
	if n == math.MinInt64 {
		return types.Null, t.OutOfRange()
	}
	return t.CheckedInt(-n)
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

func unsignedInt(t *types.Type, n uint64) (types.Value, error) {
	if n > math.MaxInt64 {
		return types.Null, t.OutOfRange()
	}
	return t.CheckedInt(int64(n))
}

func gcd(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func lcm(t *types.Type, a, b uint64) (types.Value, error) {
	if a == 0 || b == 0 {
		return types.NewInt(0), nil
	}
	high, low := bits.Mul64(a/gcd(a, b), b)
	if high != 0 {
		return types.Null, t.OutOfRange()
	}
	return unsignedInt(t, low)
}
