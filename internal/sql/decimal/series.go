package decimal

import (
	"math"
	"math/big"
)

// guardBits absorbs the rounding errors of the series below, so that results round as the true value would.
const guardBits = 128

func bitsFor(digits int) uint { return uint(float64(max(digits, 0))*(math.Ln10/math.Ln2)) + guardBits }

func newFloat(precision uint) *big.Float { return new(big.Float).SetPrec(precision) }

func (d *Decimal) bigFloat(precision uint) *big.Float {
	return newFloat(precision).Quo(new(big.Float).SetInt(&d.coefficient), new(big.Float).SetInt(pow10(d.scale)))
}

func fromBigFloat(f *big.Float, scale int) *Decimal {
	r := &Decimal{scale: scale + 1}
	newFloat(f.Prec()).Mul(f, new(big.Float).SetInt(pow10(r.scale))).Int(&r.coefficient)
	return r.Round(scale)
}

// reductions balances the halvings of an argument against the terms of its series.
func reductions(precision uint) int { return int(math.Sqrt(float64(precision))) / 2 }

func negligible(term *big.Float) bool {
	return term.Sign() == 0 || term.MantExp(nil) < -int(term.Prec())
}

// exp sums the Taylor series of x/2^k, and squares that k times.
func exp(x *big.Float) *big.Float {
	halvings := max(x.MantExp(nil)+reductions(x.Prec()), 0)
	precision := x.Prec() + uint(halvings)
	small := new(big.Float).SetMantExp(x, -halvings)
	sum, term := newFloat(precision).SetInt64(1), newFloat(precision).SetInt64(1)
	for n := 1.0; !negligible(term); n++ {
		term.Quo(term.Mul(term, small), big.NewFloat(n))
		sum.Add(sum, term)
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// ln takes square roots until x is near 1, where ln(x) = 2 atanh((x-1)/(x+1)) converges quickly.
func ln(x *big.Float) *big.Float {
	closeness := reductions(x.Prec()) / 2
	precision, one := x.Prec()+uint(closeness)+32, big.NewFloat(1)
	x = newFloat(precision).Set(x)
	z, roots := newFloat(precision).Sub(x, one), 0
	for ; z.Sign() != 0 && z.MantExp(nil) > -closeness; roots++ {
		z.Sub(x.Sqrt(x), one)
	}
	z.Quo(z, x.Add(x, one))
	sum, square, term := newFloat(precision).Set(z), newFloat(precision).Mul(z, z), newFloat(precision)
	for n := 3.0; !negligible(z); n += 2 {
		sum.Add(sum, term.Quo(z.Mul(z, square), big.NewFloat(n)))
	}
	return sum.SetMantExp(sum, roots+1)
}

// powInt returns x^n by repeated squaring. It changes x.
func powInt(x *big.Float, n int64) *big.Float {
	if n < 0 {
		x, n = x.Quo(big.NewFloat(1), x), -n
	}
	result := newFloat(x.Prec()).SetInt64(1)
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			result.Mul(result, x)
		}
		x.Mul(x, x)
	}
	return result
}
