package decimal

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

const spaces = " \t\n\v\f\r"

// Parse reads PostgreSQL's text form, and fails as it does.
func Parse(text string) (*Decimal, error) {
	s := strings.ToLower(strings.Trim(text, spaces))
	if s == "nan" {
		return NaN, nil
	}
	s, negative := strings.CutPrefix(s, "-")
	if !negative {
		s = strings.TrimPrefix(s, "+")
	}
	d, err := parseUnsigned(s)
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return nil, sqlerr.New(sqlerr.InvalidTextRepresentation, `invalid input syntax for type numeric: "%s"`, text)
	case err != nil:
		return nil, err
	case negative:
		return d.Neg(), nil
	}
	return d, nil
}

// parseUnsigned fails with strconv.ErrSyntax or ErrOverflow.
func parseUnsigned(s string) (*Decimal, error) {
	if s == "inf" || s == "infinity" {
		return Infinity, nil
	}
	mantissa, exponentText, hasExponent := strings.Cut(s, "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := whole + fraction
	if digits == "" || strings.Trim(digits, "0123456789") != "" {
		return nil, strconv.ErrSyntax
	}
	scale := len(fraction)
	if hasExponent {
		exponent, err := strconv.ParseInt(strings.TrimLeft(exponentText, spaces), 10, 31)
		if errors.Is(err, strconv.ErrRange) {
			return nil, ErrOverflow
		} else if err != nil {
			return nil, strconv.ErrSyntax
		}
		scale -= int(exponent)
	}
	digits = strings.TrimLeft(digits, "0")
	if scale > MaxScale || digits != "" && len(digits)-scale > MaxIntegerDigits {
		return nil, ErrOverflow
	}
	if digits == "" {
		return New(0, max(scale, 0)), nil
	}
	coefficient, _ := new(big.Int).SetString(digits, 10)
	return FromBig(coefficient, scale), nil
}

// Append appends the text form.
func (d *Decimal) Append(dst []byte) []byte {
	switch d.class {
	case notANumber:
		return append(dst, "NaN"...)
	case positiveInfinity:
		return append(dst, "Infinity"...)
	case negativeInfinity:
		return append(dst, "-Infinity"...)
	}
	if d.Sign() < 0 {
		dst = append(dst, '-')
	}
	whole, fraction := d.Digits()
	dst = append(dst, whole...)
	if fraction != "" {
		dst = append(append(dst, '.'), fraction...)
	}
	return dst
}

// Digits returns the digits of a finite d before the point, of which there is at least one, and after it.
func (d *Decimal) Digits() (whole, fraction string) {
	digits := strings.TrimPrefix(d.coefficient.String(), "-")
	digits = strings.Repeat("0", max(d.scale+1-len(digits), 0)) + digits
	return digits[:len(digits)-d.scale], digits[len(digits)-d.scale:]
}

func (d *Decimal) String() string { return string(d.Append(nil)) }

// FromFloat returns f to so many significant digits: PostgreSQL takes 15 of a float8 and 6 of a float4.
func FromFloat(f float64, digits int) *Decimal {
	if math.IsNaN(f) {
		return NaN
	}
	d, _ := Parse(strconv.FormatFloat(f, 'g', digits, 64)) // every float is in range
	return d
}

// Float64 returns the nearest float, which is an infinity or zero when d is out of its range.
func (d *Decimal) Float64() float64 {
	f, _ := strconv.ParseFloat(d.String(), 64)
	return f
}
