package types

import (
	"encoding/binary"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/decimal"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func init() { Numeric.Codec, Numeric.Order = numericCodec{}, numericCodec{} }

// NewNumeric makes a numeric.
func NewNumeric(d *decimal.Decimal) Value { return NewRef(d) }

// Numeric returns the numeric that v holds.
func (v Value) Numeric() *decimal.Decimal { return Ref[decimal.Decimal](v) }

// The binary form is four 16-bit words (count, weight, sign, scale) and then count digits of base 10,000.
const (
	numericPositive    = 0x0000
	numericNegative    = 0x4000
	numericNaN         = 0xC000
	numericInfinity    = 0xD000
	numericNegInfinity = 0xF000
	// infinityScale is what PostgreSQL sends as the scale of an infinity. Readers ignore it.
	infinityScale = 32
)

type numericCodec struct{}

func (numericCodec) Compare(a, b Value) int { return a.Numeric().Cmp(b.Numeric()) }

func (numericCodec) AppendKey(dst []byte, v Value) []byte {
	return append(v.Numeric().Trim().Append(dst), 0)
}

func (numericCodec) Parse(_ *Env, text string) (Value, error) {
	d, err := decimal.Parse(text)
	if err != nil {
		return Null, err
	}
	return NewNumeric(d), nil
}

func (numericCodec) AppendText(_ *Env, dst []byte, v Value) []byte { return v.Numeric().Append(dst) }

func invalidNumericPart(part string) error {
	return sqlerr.New(sqlerr.InvalidBinaryRepresentation, `invalid %s in external "numeric" value`, part)
}

func (numericCodec) Decode(_ *Env, data []byte) (Value, error) {
	if len(data) < 8 {
		return Null, errShortBinary
	}
	word := func(i int) int { return int(binary.BigEndian.Uint16(data[2*i:])) }
	count, weight, sign, scale := word(0), int(int16(word(1))), word(2), word(3)
	if err := checkLength(data, 8+2*count); err != nil {
		return Null, err
	}
	digits := []byte("+0")
	switch sign {
	case numericNaN:
		return NewNumeric(decimal.NaN), nil
	case numericInfinity:
		return NewNumeric(decimal.Infinity), nil
	case numericNegInfinity:
		return NewNumeric(decimal.NegInfinity), nil
	case numericNegative:
		digits[0] = '-'
	case numericPositive:
	default:
		return Null, invalidNumericPart("sign")
	}
	if scale > decimal.MaxScale {
		return Null, invalidNumericPart("scale")
	}
	for i := range count {
		if word(4+i) > 9999 {
			return Null, invalidNumericPart("digit")
		}
		digits = fmt.Appendf(digits, "%04d", word(4+i))
	}
	coefficient, _ := new(big.Int).SetString(string(digits), 10)
	return NewNumeric(decimal.FromBig(coefficient, 4*(count-1-weight)).Trunc(scale)), nil
}

func (numericCodec) AppendBinary(_ *Env, dst []byte, v Value) []byte {
	d := v.Numeric()
	switch {
	case d.IsNaN():
		return appendWords(dst, 0, 0, numericNaN, 0)
	case d.IsInf() && d.Sign() > 0:
		return appendWords(dst, 0, 0, numericInfinity, infinityScale)
	case d.IsInf():
		return appendWords(dst, 0, 0, numericNegInfinity, infinityScale)
	case d.IsZero():
		return appendWords(dst, 0, 0, numericPositive, d.Scale())
	}
	whole, fraction := d.Digits()
	digits := strings.Repeat("0", -len(whole)&3) + whole + fraction + strings.Repeat("0", -len(fraction)&3)
	weight, sign := (len(whole)-1)/4, numericPositive
	for ; strings.HasPrefix(digits, "0000"); weight-- {
		digits = digits[4:]
	}
	for strings.HasSuffix(digits, "0000") {
		digits = digits[:len(digits)-4]
	}
	if d.Sign() < 0 {
		sign = numericNegative
	}
	dst = appendWords(dst, len(digits)/4, weight, sign, d.Scale())
	for ; digits != ""; digits = digits[4:] {
		group, _ := strconv.Atoi(digits[:4])
		dst = appendWords(dst, group)
	}
	return dst
}

func appendWords(dst []byte, words ...int) []byte {
	for _, word := range words {
		dst = appendInt(dst, int64(word), 2)
	}
	return dst
}
