package types

import (
	"strconv"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// The errors of float arithmetic, which fails rather than make an infinity or a zero from ordinary numbers.
var (
	ErrFloatOverflow  = sqlerr.New(sqlerr.NumericValueOutOfRange, "value out of range: overflow")
	ErrFloatUnderflow = sqlerr.New(sqlerr.NumericValueOutOfRange, "value out of range: underflow")
)

// OutOfRange reports a result that does not fit the integer type t.
func (t *Type) OutOfRange() error {
	return sqlerr.New(sqlerr.NumericValueOutOfRange, "%s out of range", t.SQLName)
}

// CheckedInt makes a value of the integer type t, or fails if n does not fit it.
func (t *Type) CheckedInt(n int64) (Value, error) {
	if t.Wrap(n) != n {
		return Null, t.OutOfRange()
	}
	return NewInt(n), nil
}

// Wrap cuts n to the bits of the signed integer type t.
func (t *Type) Wrap(n int64) int64 {
	unused := uint(64-8*t.Length) & 63
	return n << unused >> unused
}

// Narrow rounds f to the float type t.
func (t *Type) Narrow(f float64) float64 {
	if t == Float4 {
		return float64(float32(f))
	}
	return f
}

// PairName is how PostgreSQL names functions of two integer or two float types: int4 for int4 with itself, and int48
// for int4 with int8.
func PairName(left, right *Type) string {
	if left == right {
		return left.Name
	}
	return left.Name + strconv.Itoa(int(right.Length))
}

// ErrFrameOffset refuses an offset of a window's RANGE frame that is negative, or not a number.
var ErrFrameOffset = sqlerr.New(sqlerr.InvalidPrecedingOrFollowingSize, "invalid preceding or following size in window function")
