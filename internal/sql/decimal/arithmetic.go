package decimal

import "math/big"

// Inexact results have at least minDigits significant digits, within maxResultScale.
const (
	minDigits      = 16
	maxResultScale = 1000
)

// resultScale is the scale that shows minDigits of a result near 10^weight, and no fewer places than the inputs.
func resultScale(weight int, inputs ...*Decimal) int {
	scale := max(minDigits-weight, 0)
	for _, input := range inputs {
		scale = max(scale, input.scale)
	}
	return min(scale, maxResultScale)
}

// Neg returns -d.
func (d *Decimal) Neg() *Decimal {
	switch {
	case d.IsNaN():
		return d
	case d.IsInf():
		return infinityOf(-d.Sign())
	}
	r := &Decimal{scale: d.scale}
	r.coefficient.Neg(&d.coefficient)
	return r
}

// Abs returns |d|.
func (d *Decimal) Abs() *Decimal {
	if d.Sign() < 0 {
		return d.Neg()
	}
	return d
}

// Add returns d + other.
func (d *Decimal) Add(other *Decimal) *Decimal {
	switch {
	case d.class == finite && other.class == finite:
		a, b, scale := align(d, other)
		r := &Decimal{scale: scale}
		r.coefficient.Add(a, b)
		return r
	case d.class == finite:
		return other
	case other.class == finite || other.class == d.class:
		return d
	}
	return NaN
}

// Sub returns d - other.
func (d *Decimal) Sub(other *Decimal) *Decimal { return d.Add(other.Neg()) }

// Mul returns d * other, which is exact up to MaxScale.
func (d *Decimal) Mul(other *Decimal) *Decimal {
	r := d.MulExact(other)
	return r.Round(min(r.scale, MaxScale))
}

// MulExact returns d * other at any scale. It is for intermediate results, since the format may not hold it.
func (d *Decimal) MulExact(other *Decimal) *Decimal {
	if d.class != finite || other.class != finite {
		if d.IsNaN() || other.IsNaN() || d.IsZero() || other.IsZero() {
			return NaN
		}
		return infinityOf(d.Sign() * other.Sign())
	}
	r := &Decimal{scale: d.scale + other.scale}
	r.coefficient.Mul(&d.coefficient, &other.coefficient)
	return r
}

// specialQuotient answers a division that is by zero or has a special operand. Otherwise it returns nil, nil.
func specialQuotient(a, b *Decimal) (*Decimal, error) {
	switch {
	case a.IsNaN() || b.IsNaN() || a.IsInf() && b.IsInf():
		return NaN, nil
	case b.IsZero():
		return nil, ErrDivisionByZero
	case a.IsInf():
		return infinityOf(a.Sign() * b.Sign()), nil
	case b.IsInf():
		return Zero, nil
	}
	return nil, nil
}

// Div returns d / other.
func (d *Decimal) Div(other *Decimal) (*Decimal, error) {
	if r, err := specialQuotient(d, other); r != nil || err != nil {
		return r, err
	}
	weight, group := d.leadingGroup()
	otherWeight, otherGroup := other.leadingGroup()
	if group <= otherGroup {
		weight--
	}
	return d.DivAt(other, resultScale(4*(weight-otherWeight), d, other)).Checked()
}

// DivAt returns d / other, rounded to scale. Both are finite, and other is not zero.
func (d *Decimal) DivAt(other *Decimal, scale int) *Decimal {
	a, b, _ := align(d, other)
	r := &Decimal{scale: scale}
	roundedQuotient(&r.coefficient, new(big.Int).Mul(a, pow10(scale)), b)
	return r
}

// Quo returns d / other, cut to an integer.
func (d *Decimal) Quo(other *Decimal) (*Decimal, error) {
	if r, err := specialQuotient(d, other); r != nil || err != nil {
		return r, err
	}
	a, b, _ := align(d, other)
	r := &Decimal{}
	r.coefficient.Quo(a, b)
	return r.Checked()
}

// Mod returns what Quo leaves, with the sign of d.
func (d *Decimal) Mod(other *Decimal) (*Decimal, error) {
	switch {
	case d.IsNaN() || other.IsNaN():
		return NaN, nil
	case other.IsZero():
		return nil, ErrDivisionByZero
	case d.IsInf():
		return NaN, nil
	case other.IsInf():
		return d, nil
	}
	a, b, scale := align(d, other)
	r := &Decimal{scale: scale}
	r.coefficient.Rem(a, b)
	return r, nil
}

// GCD returns the greatest common divisor, or NaN unless both values are finite.
func (d *Decimal) GCD(other *Decimal) *Decimal {
	if d.class != finite || other.class != finite {
		return NaN
	}
	a, b, scale := align(d, other)
	r := &Decimal{scale: scale}
	r.coefficient.GCD(nil, nil, a, b)
	return r
}

// roundedQuotient sets z, which is neither a nor b, to a / b with halves rounded away from zero.
func roundedQuotient(z, a, b *big.Int) {
	var rest big.Int
	z.QuoRem(a, b, &rest)
	if rest.Lsh(&rest, 1).CmpAbs(b) >= 0 {
		z.Add(z, rest.SetInt64(int64(a.Sign()*b.Sign())))
	}
}

// Round returns d with that many places, or for a negative scale a multiple of 10^-scale.
func (d *Decimal) Round(scale int) *Decimal { return d.rescale(scale, roundedQuotient) }

// Trunc is Round toward zero.
func (d *Decimal) Trunc(scale int) *Decimal {
	return d.rescale(scale, func(z, a, b *big.Int) { z.Quo(a, b) })
}

func (d *Decimal) rescale(scale int, divide func(z, a, b *big.Int)) *Decimal {
	if d.class != finite || scale == d.scale {
		return d
	}
	scale = min(max(scale, -MaxIntegerDigits-1), MaxScale)
	var coefficient big.Int
	if scale > d.scale {
		coefficient.Mul(&d.coefficient, pow10(scale-d.scale))
	} else {
		divide(&coefficient, &d.coefficient, pow10(d.scale-scale))
	}
	return FromBig(&coefficient, scale)
}

// Floor returns the largest integer that is not above d.
func (d *Decimal) Floor() *Decimal { return d.rescale(0, func(z, a, b *big.Int) { z.Div(a, b) }) }

// Ceil returns the smallest integer that is not below d.
func (d *Decimal) Ceil() *Decimal { return d.Neg().Floor().Neg() }

// Trim returns d without the zeros that end its fraction.
func (d *Decimal) Trim() *Decimal {
	if d.IsZero() {
		return Zero
	}
	if d.scale == 0 || d.coefficient.Bit(0) == 1 {
		return d
	}
	digits, zeros := d.coefficient.String(), 0
	for zeros < d.scale && digits[len(digits)-1-zeros] == '0' {
		zeros++
	}
	return d.Trunc(d.scale - zeros)
}
