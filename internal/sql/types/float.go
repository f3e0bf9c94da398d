package types

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func init() {
	Float4.Codec, Float4.Order = floatCodec{Float4, 32, 6}, FloatOrder
	Float8.Codec, Float8.Order = floatCodec{Float8, 64, 15}, FloatOrder
}

// quietNaN has the bits that PostgreSQL sends for NaN.
var quietNaN = math.Float64frombits(0x7ff8 << 48)

type floatOrder struct{}

// Compare negates both sides because cmp.Compare puts NaN first.
func (floatOrder) Compare(a, b Value) int { return cmp.Compare(-b.Float(), -a.Float()) }

func (floatOrder) AppendKey(dst []byte, v Value) []byte {
	f := v.Float()
	if f == 0 {
		f = 0
	} else if math.IsNaN(f) {
		f = quietNaN
	}
	return binary.BigEndian.AppendUint64(dst, math.Float64bits(f))
}

type floatCodec struct {
	t      *Type
	bits   int
	digits int // those that always survive a trip through the type
}

func (c floatCodec) Parse(_ *Env, text string) (Value, error) {
	s := strings.ToLower(trimSpace(text))
	if s == "nan" || s == "+nan" || s == "-nan" {
		return NewFloat(quietNaN), nil
	}
	f, err := strconv.ParseFloat(s, c.bits)
	if err == nil && (f != 0 || s == "0") && !strings.Contains(s, "_") {
		return NewFloat(f), nil
	}
	// What is left is zeros, mistakes, and the forms in which C and Go differ.
	parts := floatSyntax.FindStringSubmatch(s)
	if parts == nil {
		return Null, invalidInput(c.t, text)
	}
	number, mantissa := parts[0], parts[1]+parts[2]
	if parts[1] != "" && !strings.Contains(number, "p") {
		number += "p0"
	}
	if f, err = strconv.ParseFloat(number, c.bits); err != nil || f == 0 && strings.Trim(mantissa, "0.") != "" {
		return Null, sqlerr.New(sqlerr.NumericValueOutOfRange, `"%s" is out of range for type %s`, text, c.t.SQLName)
	}
	if parts[0] != s {
		return Null, invalidInput(c.t, text)
	}
	return NewFloat(f), nil
}

// floatSyntax matches the number that a text starts with, and captures its hexadecimal or its decimal mantissa.
var floatSyntax = regexp.MustCompile(`^[-+]?(?:0x([\da-f]+\.?[\da-f]*|\.[\da-f]+)(?:p[-+]?\d+)?|(\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)`)

func (c floatCodec) AppendText(env *Env, dst []byte, v Value) []byte {
	f := v.Float()
	switch {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case env.ExtraFloatDigits <= 0:
		return strconv.AppendFloat(dst, f, 'g', max(c.digits+env.ExtraFloatDigits, 1), 64)
	}
	start := len(dst)
	dst = strconv.AppendFloat(dst, f, 'e', -1, c.bits)
	mark := bytes.LastIndexByte(dst, 'e')
	exponent, _ := strconv.Atoi(string(dst[mark+1:]))
	if exponent >= -4 && exponent < c.digits {
		return strconv.AppendFloat(dst[:start], f, 'f', -1, c.bits)
	}
	for places := 1; exponent > 0 && !c.standsFor(string(dst[start:]), f); places++ {
		dst = strconv.AppendFloat(dst[:start], f, 'e', places, c.bits)
	}
	return dst
}

// standsFor reports whether text is strictly nearer to f than to its neighbours. Go's shortest form may lie halfway and
// rely on rounding to even, as 1e+23 does; PostgreSQL's never does.
func (c floatCodec) standsFor(text string, f float64) bool {
	exact, _ := new(big.Rat).SetString(text)
	for _, nudge := range []int64{-1, 1} {
		nudged := new(big.Rat).Add(exact, big.NewRat(nudge, math.MaxInt64))
		read, _ := nudged.Float64()
		if c.bits == 32 {
			narrow, _ := nudged.Float32()
			read = float64(narrow)
		}
		if read != f {
			return false
		}
	}
	return true
}

func (c floatCodec) Decode(_ *Env, data []byte) (Value, error) {
	if err := checkLength(data, c.bits/8); err != nil {
		return Null, err
	}
	if c.bits == 32 {
		return NewFloat(float64(math.Float32frombits(binary.BigEndian.Uint32(data)))), nil
	}
	return NewFloat(math.Float64frombits(binary.BigEndian.Uint64(data))), nil
}

func (c floatCodec) AppendBinary(_ *Env, dst []byte, v Value) []byte {
	f := v.Float()
	if math.IsNaN(f) {
		f = quietNaN
	}
	if c.bits == 32 {
		return binary.BigEndian.AppendUint32(dst, math.Float32bits(float32(f)))
	}
	return binary.BigEndian.AppendUint64(dst, math.Float64bits(f))
}
