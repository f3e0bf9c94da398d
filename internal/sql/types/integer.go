package types

import (
	"math"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func init() {
	Bool.Codec, Bool.Order = boolCodec{}, IntOrder
	for _, t := range []*Type{Int2, Int4, Int8} {
		t.Codec, t.Order = intCodec{t}, IntOrder
	}
	Oid.Codec, Oid.Order = oidCodec{}, IntOrder
	Xid.Codec, Xid.Order = xidCodec{}, IntOrder
	for _, t := range RegTypes() {
		t.Codec, t.Order = regCodec{t: t}, IntOrder
	}
}

// RegTypes returns the types that are an OID shown as a name.
func RegTypes() []*Type {
	return []*Type{RegProc, RegProcedure, RegOper, RegOperator, RegClass, RegType, RegNamespace, RegRole}
}

type boolCodec struct{}

func (boolCodec) Parse(_ *Env, text string) (Value, error) {
	s := strings.ToLower(trimSpace(text))
	abbreviates := func(word string) bool { return strings.HasPrefix(word, s) }
	switch {
	case s == "":
	case s == "1", s == "on", abbreviates("true"), abbreviates("yes"):
		return NewBool(true), nil
	case s == "0", s == "of", s == "off", abbreviates("false"), abbreviates("no"):
		return NewBool(false), nil
	}
	return Null, invalidInput(Bool, text)
}

func (boolCodec) AppendText(_ *Env, dst []byte, v Value) []byte {
	if v.Bool() {
		return append(dst, 't')
	}
	return append(dst, 'f')
}

func (boolCodec) Decode(_ *Env, data []byte) (Value, error) {
	if err := checkLength(data, 1); err != nil {
		return Null, err
	}
	return NewBool(data[0] != 0), nil
}

func (boolCodec) AppendBinary(_ *Env, dst []byte, v Value) []byte { return append(dst, byte(v.Int())) }

// cutInteger splits s after its sign and digits.
func cutInteger(s string) (number, rest string) {
	end := 0
	if s != "" && (s[0] == '+' || s[0] == '-') {
		end++
	}
	for end < len(s) && isDigit(s[end]) {
		end++
	}
	return s[:end], s[end:]
}

func parseInteger(t *Type, text string, lowest, highest int64) (int64, error) {
	number, rest := cutInteger(trimSpace(text))
	n, err := strconv.ParseInt(number, 10, 64)
	switch {
	case err != nil && n != 0, n < lowest, n > highest:
		return 0, sqlerr.New(sqlerr.NumericValueOutOfRange, `value "%s" is out of range for type %s`, text, t.SQLName)
	case err != nil, rest != "":
		return 0, invalidInput(t, text)
	}
	return n, nil
}

type intCodec struct{ t *Type }

func (c intCodec) Parse(_ *Env, text string) (Value, error) {
	highest := int64(math.MaxInt64) >> (64 - 8*c.t.Length)
	n, err := parseInteger(c.t, text, -highest-1, highest)
	return NewInt(n), err
}

func (intCodec) AppendText(_ *Env, dst []byte, v Value) []byte {
	return strconv.AppendInt(dst, v.Int(), 10)
}

func (c intCodec) Decode(_ *Env, data []byte) (Value, error) {
	if err := checkLength(data, int(c.t.Length)); err != nil {
		return Null, err
	}
	return NewInt(readInt(data)), nil
}

func (c intCodec) AppendBinary(_ *Env, dst []byte, v Value) []byte {
	return appendInt(dst, v.Int(), int(c.t.Length))
}

type oidCodec struct{}

// Parse also takes the negative int4 that has the OID's bits.
func (oidCodec) Parse(_ *Env, text string) (Value, error) {
	n, err := parseInteger(Oid, text, math.MinInt32, math.MaxUint32)
	return NewInt(n & math.MaxUint32), err
}

func (oidCodec) AppendText(_ *Env, dst []byte, v Value) []byte {
	return strconv.AppendInt(dst, v.Int(), 10)
}

func (oidCodec) Decode(_ *Env, data []byte) (Value, error) {
	if err := checkLength(data, 4); err != nil {
		return Null, err
	}
	return NewInt(readInt(data) & math.MaxUint32), nil
}

func (oidCodec) AppendBinary(_ *Env, dst []byte, v Value) []byte { return appendInt(dst, v.Int(), 4) }

type xidCodec struct{ oidCodec }

// Parse never fails, as in PostgreSQL 15: it reads what C's strtoul does, in any of its three bases.
func (xidCodec) Parse(_ *Env, text string) (Value, error) {
	s, negative := strings.CutPrefix(strings.ToLower(trimSpace(text)), "-")
	if !negative {
		s = strings.TrimPrefix(s, "+")
	}
	digits := "0123456789"
	if hex, isHex := strings.CutPrefix(s, "0x"); isHex {
		s, digits = hex, "0123456789abcdef"
	} else if strings.HasPrefix(s, "0") {
		digits = "01234567"
	}
	n, err := strconv.ParseUint(s[:len(s)-len(strings.TrimLeft(s, digits))], len(digits), 64)
	if negative && err == nil {
		n = -n
	}
	return NewInt(int64(uint32(n))), nil
}

// ErrNoNames reports a name that had to be looked up in an Env without Names.
var ErrNoNames = sqlerr.Unsupported("looking up a name without a catalog")

type regCodec struct {
	oidCodec
	t *Type
}

// none is how OID 0 is written. A dash would be an operator's name.
func (c regCodec) none() string {
	if c.t == RegOper || c.t == RegOperator {
		return "0"
	}
	return "-"
}

func (c regCodec) Parse(env *Env, text string) (Value, error) {
	switch {
	case text == c.none():
		return NewInt(0), nil
	case text != "" && strings.Trim(text, "0123456789") == "":
		return c.oidCodec.Parse(env, text)
	case env.Names == nil:
		return Null, ErrNoNames
	}
	oid, err := env.Names.OIDOf(c.t, text)
	return NewInt(int64(oid)), err
}

func (c regCodec) AppendText(env *Env, dst []byte, v Value) []byte {
	if v.Int() == 0 {
		return append(dst, c.none()...)
	}
	if t := ByOID(OID(v.Int())); t != nil && c.t == RegType {
		return append(dst, t.SQLName...)
	}
	if env.Names != nil {
		if name, found := env.Names.NameOf(c.t, OID(v.Int())); found {
			return append(dst, name...)
		}
	}
	return c.oidCodec.AppendText(env, dst, v)
}
