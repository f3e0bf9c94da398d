// Package decimal is PostgreSQL's numeric: exact decimals that remember their scale, with NaN and the infinities.
// Operations choose the scale of their result as PostgreSQL 15 does, and round halves away from zero.
package decimal

import (
	"cmp"
	"math"
	"math/big"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// The limits of the format.
const (
	MaxIntegerDigits = 131072
	MaxScale         = 16383
)

// A Decimal is coefficient / 10^scale, or one of three special values. It is immutable.
type Decimal struct {
	coefficient big.Int
	scale       int
	class       class
}

// class is in the order in which values sort.
type class int8

const (
	negativeInfinity class = iota - 1
	finite
	positiveInfinity
	notANumber
)

// Values in common use.
var (
	NaN         = &Decimal{class: notANumber}
	Infinity    = &Decimal{class: positiveInfinity}
	NegInfinity = &Decimal{class: negativeInfinity}
	Zero        = FromInt(0)
	One         = FromInt(1)
)

// The errors of arithmetic.
var (
	ErrOverflow       = sqlerr.New(sqlerr.NumericValueOutOfRange, "value overflows numeric format")
	ErrDivisionByZero = sqlerr.New(sqlerr.DivisionByZero, "division by zero")
)

// FromInt returns n, with scale 0.
func FromInt(n int64) *Decimal { return New(n, 0) }

// New returns coefficient / 10^scale. The scale is not negative.
func New(coefficient int64, scale int) *Decimal {
	d := &Decimal{scale: scale}
	d.coefficient.SetInt64(coefficient)
	return d
}

// FromBig returns coefficient / 10^scale. A negative scale multiplies, and gives scale 0.
func FromBig(coefficient *big.Int, scale int) *Decimal {
	d := &Decimal{scale: max(scale, 0)}
	d.coefficient.Mul(coefficient, pow10(d.scale-scale))
	return d
}

func infinityOf(sign int) *Decimal {
	if sign < 0 {
		return NegInfinity
	}
	return Infinity
}

// Coefficient returns the digits of a finite d, without the point. The caller must not change it.
func (d *Decimal) Coefficient() *big.Int { return &d.coefficient }

// Scale is the number of digits shown after the point.
func (d *Decimal) Scale() int { return d.scale }

// IsNaN reports whether d is NaN.
func (d *Decimal) IsNaN() bool { return d.class == notANumber }

// IsInf reports whether d is either infinity.
func (d *Decimal) IsInf() bool { return d.class == positiveInfinity || d.class == negativeInfinity }

// IsFinite reports whether d is an ordinary number.
func (d *Decimal) IsFinite() bool { return d.class == finite }

// IsZero reports whether d is zero, at any scale.
func (d *Decimal) IsZero() bool { return d.Sign() == 0 }

// IsInteger reports whether d is finite and has no fraction.
func (d *Decimal) IsInteger() bool { return d.IsFinite() && d.Trunc(0).Cmp(d) == 0 }

// Sign is -1, 0 or 1. NaN, which sorts last, is positive.
func (d *Decimal) Sign() int {
	if d.class == finite {
		return d.coefficient.Sign()
	}
	return cmp.Compare(d.class, finite)
}

// Size estimates the bytes that d takes.
func (d *Decimal) Size() int64 { return 48 + int64(d.coefficient.BitLen()/8) }

// Cmp orders values. NaN equals itself and follows everything else.
func (d *Decimal) Cmp(other *Decimal) int {
	if d.class != finite || other.class != finite {
		return cmp.Compare(d.class, other.class)
	}
	a, b, _ := align(d, other)
	return a.Cmp(b)
}

// Checked returns d, or ErrOverflow if it is too large for the format. The result of Add, Sub, Mul or Round may be.
func (d *Decimal) Checked() (*Decimal, error) {
	if d.coefficient.BitLen() > 3*MaxIntegerDigits && d.Magnitude() > MaxIntegerDigits {
		return nil, ErrOverflow
	}
	return d, nil
}

// Int64 rounds d to an integer, and reports whether that is finite and fits.
func (d *Decimal) Int64() (n int64, fits bool) {
	whole := &d.Round(0).coefficient
	return whole.Int64(), d.IsFinite() && whole.IsInt64()
}

// Magnitude is the n for which 10^(n-1) <= |d| < 10^n. d is finite and not zero.
func (d *Decimal) Magnitude() int {
	digits := int(float64(d.coefficient.BitLen()-1)*(math.Ln2/math.Ln10)) + 1
	if d.coefficient.CmpAbs(pow10(digits)) >= 0 {
		digits++
	}
	return digits - d.scale
}

// leadingGroup returns the position and value of d's first group of four digits, counted from the point.
// PostgreSQL stores numbers in such groups, and its choices of scale depend on them.
func (d *Decimal) leadingGroup() (weight int, group int64) {
	if d.IsZero() {
		return 0, 0
	}
	weight = (d.Magnitude() - 1) >> 2
	var leading big.Int
	if shift := d.scale + 4*weight; shift >= 0 {
		leading.Quo(&d.coefficient, pow10(shift))
	} else {
		leading.Mul(&d.coefficient, pow10(-shift))
	}
	return weight, leading.Abs(&leading).Int64()
}

// align returns the coefficients of two finite values at their larger scale. They must not be changed.
func align(a, b *Decimal) (x, y *big.Int, scale int) {
	x, y = &a.coefficient, &b.coefficient
	switch {
	case a.scale < b.scale:
		x = new(big.Int).Mul(x, pow10(b.scale-a.scale))
	case a.scale > b.scale:
		y = new(big.Int).Mul(y, pow10(a.scale-b.scale))
	}
	return x, y, max(a.scale, b.scale)
}

var smallPowers = func() (powers [128]*big.Int) {
	for n := range powers {
		powers[n] = computePow10(n)
	}
	return powers
}()

func computePow10(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

// pow10 returns 10^n, which must not be changed.
func pow10(n int) *big.Int {
	if n < len(smallPowers) {
		return smallPowers[n]
	}
	return computePow10(n)
}
