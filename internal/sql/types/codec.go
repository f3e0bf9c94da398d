package types

import (
	"cmp"
	"encoding/binary"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// The orders that many types share. They are comparable, so an executor can recognise and inline them.
var (
	// IntOrder is that of every type that is held as an integer.
	IntOrder Order = intOrder{}
	// TextOrder compares strings byte by byte.
	TextOrder Order = textOrder{}
	// FloatOrder puts NaN last, equal to itself, and -0 equal to 0.
	FloatOrder Order = floatOrder{}
)

type intOrder struct{}

func (intOrder) Compare(a, b Value) int { return cmp.Compare(a.Int(), b.Int()) }

func (intOrder) AppendKey(dst []byte, v Value) []byte {
	return binary.BigEndian.AppendUint64(dst, v.bits)
}

type textOrder struct{}

func (textOrder) Compare(a, b Value) int { return strings.Compare(a.Text(), b.Text()) }

func (textOrder) AppendKey(dst []byte, v Value) []byte {
	return append(binary.AppendUvarint(dst, v.bits), v.Text()...)
}

// Text returns the text form of v, which is not NULL.
func (t *Type) Text(env *Env, v Value) string { return string(t.AppendText(env, nil, v)) }

func isSpace(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

const whitespace = " \t\n\v\f\r"

func trimSpace(s string) string { return strings.Trim(s, whitespace) }

func invalidInput(t *Type, text string) error {
	return sqlerr.New(sqlerr.InvalidTextRepresentation, `invalid input syntax for type %s: "%s"`, t.SQLName, text)
}

var (
	errShortBinary = sqlerr.New(sqlerr.ProtocolViolation, "insufficient data left in message")
	errLongBinary  = sqlerr.New(sqlerr.InvalidBinaryRepresentation, "incorrect binary data format")
)

// checkLength fails unless a binary form has exactly n bytes.
func checkLength(data []byte, n int) error {
	switch {
	case len(data) < n:
		return errShortBinary
	case len(data) > n:
		return errLongBinary
	}
	return nil
}

// readInt reads a signed big-endian integer of up to eight bytes.
func readInt(data []byte) int64 {
	n := int64(int8(data[0]))
	for _, b := range data[1:] {
		n = n<<8 | int64(b)
	}
	return n
}

// appendInt appends the low bytes of n, big-endian.
func appendInt(dst []byte, n int64, size int) []byte {
	for shift := 8 * (size - 1); shift >= 0; shift -= 8 {
		dst = append(dst, byte(n>>shift))
	}
	return dst
}
