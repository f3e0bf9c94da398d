package decimal

import (
	"math"
	"math/big"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// The errors of roots, logarithms and powers, which floats share.
var (
	ErrNegativeRoot  = sqlerr.New(sqlerr.InvalidArgumentForPower, "cannot take square root of a negative number")
	ErrLogOfZero     = sqlerr.New(sqlerr.InvalidArgumentForLogarithm, "cannot take logarithm of zero")
	ErrLogOfNegative = sqlerr.New(sqlerr.InvalidArgumentForLogarithm, "cannot take logarithm of a negative number")
	ErrZeroPower     = sqlerr.New(sqlerr.InvalidArgumentForPower, "zero raised to a negative power is undefined")
	ErrComplexPower  = sqlerr.New(sqlerr.InvalidArgumentForPower,
		"a negative number raised to a non-integer power yields a complex result")
)

const (
	// maxExponent is where e^x overflows, or becomes zero.
	maxExponent = 6000
	// maxExactBits bounds the integer powers that are worked out exactly.
	maxExactBits = 1 << 16
)

// Sqrt returns the square root.
func (d *Decimal) Sqrt() (*Decimal, error) {
	if d.Sign() < 0 {
		return nil, ErrNegativeRoot
	}
	if d.class != finite {
		return d, nil
	}
	weight, _ := d.leadingGroup()
	return d.SqrtAt(resultScale(2*weight+1, d)), nil
}

// SqrtAt returns the square root, rounded to scale. d is finite and not negative.
func (d *Decimal) SqrtAt(scale int) *Decimal {
	r := &Decimal{scale: scale + 1}
	r.coefficient.Sqrt(&d.Trunc(2 * r.scale).coefficient)
	return r.Round(scale)
}

// Exp returns e^d.
func (d *Decimal) Exp() (*Decimal, error) {
	switch d.class {
	case negativeInfinity:
		return Zero, nil
	case positiveInfinity, notANumber:
		return d, nil
	}
	x := d.Float64()
	if x >= maxExponent {
		return nil, ErrOverflow
	}
	if x <= -maxExponent {
		return New(0, maxResultScale), nil
	}
	weight := int(x * math.Log10E)
	scale := resultScale(weight, d)
	return fromBigFloat(exp(d.bigFloat(bitsFor(weight+scale))), scale), nil
}

func checkLogarithm(d *Decimal) error {
	switch d.Sign() {
	case 0:
		return ErrLogOfZero
	case -1:
		return ErrLogOfNegative
	}
	return nil
}

// lnWeight estimates the power of ten of ln(d), for a positive d.
func (d *Decimal) lnWeight() int {
	if offset := d.Sub(One); offset.Abs().Cmp(New(1, 1)) <= 0 {
		if offset.IsZero() {
			return 0
		}
		return offset.Magnitude() - 1
	}
	return int(math.Log10(math.Abs(d.roughLog10() * math.Ln10)))
}

// roughLog10 is log10(|d|) for a finite d that is not zero, however far out of a float's range.
func (d *Decimal) roughLog10() float64 {
	var mantissa big.Float
	exponent := d.bigFloat(64).MantExp(&mantissa)
	m, _ := mantissa.Float64()
	return math.Log10(math.Abs(m)) + float64(exponent)*(math.Ln2/math.Ln10)
}

// lnTo returns ln(d) to at least so many significant digits.
func (d *Decimal) lnTo(digits int) *big.Float {
	return ln(d.bigFloat(bitsFor(max(digits, 0) + max(-d.lnWeight(), 0))))
}

// Ln returns the natural logarithm.
func (d *Decimal) Ln() (*Decimal, error) {
	if err := checkLogarithm(d); err != nil || d.class != finite {
		return d, err
	}
	weight := d.lnWeight()
	scale := resultScale(weight, d)
	return fromBigFloat(d.lnTo(weight+scale), scale), nil
}

// Log returns the logarithm of d to a base.
func (d *Decimal) Log(base *Decimal) (*Decimal, error) {
	if d.IsNaN() || base.IsNaN() {
		return NaN, nil
	}
	for _, operand := range []*Decimal{base, d} {
		if err := checkLogarithm(operand); err != nil {
			return nil, err
		}
	}
	switch {
	case base.IsInf() && d.IsInf():
		return NaN, nil
	case base.IsInf():
		return Zero, nil
	case d.IsInf():
		return d, nil
	case base.Cmp(One) == 0:
		return nil, ErrDivisionByZero
	}
	weight := d.lnWeight() - base.lnWeight()
	scale := resultScale(weight, d, base)
	quotient := d.lnTo(weight + scale)
	return fromBigFloat(quotient.Quo(quotient, base.lnTo(weight+scale)), scale), nil
}

// Pow returns d^y.
func (d *Decimal) Pow(y *Decimal) (*Decimal, error) {
	switch {
	case d.IsNaN() && y.IsZero(), y.IsNaN() && d.Cmp(One) == 0:
		return One, nil
	case d.IsNaN() || y.IsNaN():
		return NaN, nil
	case d.IsZero() && y.Sign() < 0:
		return nil, ErrZeroPower
	case d.Sign() < 0 && y.IsFinite() && !y.IsInteger():
		return nil, ErrComplexPower
	case d.IsInf() || y.IsInf():
		return d.infinitePow(y), nil
	}
	if n, fits := y.Int64(); fits && y.IsInteger() && n == int64(int32(n)) {
		return d.integerPow(n)
	}
	if d.IsZero() {
		return New(0, minDigits), nil
	}
	r, err := d.Abs().realPow(y)
	if err == nil && d.Sign() < 0 && y.isOdd() {
		r = r.Neg()
	}
	return r, err
}

func (d *Decimal) isOdd() bool { return d.Trunc(0).coefficient.Bit(0) == 1 }

func (d *Decimal) infinitePow(y *Decimal) *Decimal {
	switch size := d.Abs().Cmp(One); {
	case size == 0 || y.IsZero():
		return One
	case size != y.Sign():
		return Zero
	case d.Sign() < 0 && y.IsFinite() && y.isOdd():
		return NegInfinity
	}
	return Infinity
}

func (d *Decimal) integerPow(n int64) (*Decimal, error) {
	scale := resultScale(0, d)
	if n == 0 {
		return One.Round(scale), nil
	}
	if d.IsZero() {
		return New(0, scale), nil
	}
	weight, count := float64(n)*d.roughLog10(), max(n, -n)
	switch {
	case weight > MaxIntegerDigits+1:
		return nil, ErrOverflow
	case weight+2 < -float64(scale):
		return New(0, scale), nil
	case count*int64(d.coefficient.BitLen()+4*d.scale) > maxExactBits:
		return fromBigFloat(powInt(d.bigFloat(bitsFor(int(weight)+scale)), n), scale).Checked()
	}
	exact := &Decimal{scale: d.scale * int(count)}
	exact.coefficient.Exp(&d.coefficient, big.NewInt(count), nil)
	if n < 0 {
		return One.DivAt(exact, scale), nil
	}
	return exact.Round(scale), nil
}

// realPow returns d^y for a positive d.
func (d *Decimal) realPow(y *Decimal) (*Decimal, error) {
	exponent := func(digits int) *big.Float {
		x := d.lnTo(digits)
		return x.Mul(x, y.bigFloat(x.Prec()))
	}
	rough, _ := exponent(8).Float64()
	if rough >= maxExponent {
		return nil, ErrOverflow
	}
	if rough <= -maxExponent {
		return New(0, maxResultScale), nil
	}
	weight := int(rough * math.Log10E)
	scale := resultScale(weight, d, y)
	return fromBigFloat(exp(exponent(weight+scale)), scale), nil
}
