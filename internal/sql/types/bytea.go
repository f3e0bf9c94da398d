package types

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func init() {
	Bytea.Codec, Bytea.Order = byteaCodec{}, TextOrder
	UUID.Codec, UUID.Order = uuidCodec{}, TextOrder
}

type byteaCodec struct{ textCodec }

func (byteaCodec) Parse(_ *Env, text string) (Value, error) {
	read := ParseEscapedBytes
	text, isHex := strings.CutPrefix(text, `\x`)
	if isHex {
		read = ParseHexBytes
	}
	data, err := read(text)
	return NewText(data), err
}

// ParseHexBytes reads pairs of hexadecimal digits, with white space allowed between pairs.
func ParseHexBytes(text string) (string, error) {
	data := make([]byte, 0, len(text)/2)
	for {
		if text = strings.TrimLeft(text, " \t\n\r"); text == "" {
			return string(data), nil
		}
		var b byte
		for range 2 {
			if text == "" {
				return "", sqlerr.New(sqlerr.InvalidParameterValue, "invalid hexadecimal data: odd number of digits")
			}
			digit, err := strconv.ParseUint(text[:1], 16, 8)
			if err != nil {
				r, _ := utf8.DecodeRuneInString(text)
				return "", sqlerr.New(sqlerr.InvalidParameterValue, `invalid hexadecimal digit: "%c"`, r)
			}
			b, text = b<<4|byte(digit), text[1:]
		}
		data = append(data, b)
	}
}

// ParseEscapedBytes reads text in which a backslash starts three octal digits, or is doubled.
func ParseEscapedBytes(text string) (string, error) {
	data := make([]byte, 0, len(text))
	for {
		plain, rest, escaped := strings.Cut(text, `\`)
		if data = append(data, plain...); !escaped {
			return string(data), nil
		}
		if strings.HasPrefix(rest, `\`) {
			data, text = append(data, '\\'), rest[1:]
			continue
		}
		b, err := strconv.ParseUint(rest[:min(3, len(rest))], 8, 8)
		if err != nil || len(rest) < 3 {
			return "", sqlerr.New(sqlerr.InvalidTextRepresentation, "invalid input syntax for type bytea")
		}
		data, text = append(data, byte(b)), rest[3:]
	}
}

func (byteaCodec) AppendText(env *Env, dst []byte, v Value) []byte {
	if !env.ByteaEscape {
		return hex.AppendEncode(append(dst, `\x`...), []byte(v.Text()))
	}
	for _, b := range []byte(v.Text()) {
		switch {
		case b == '\\':
			dst = append(dst, `\\`...)
		case b < ' ' || b > '~':
			dst = fmt.Appendf(dst, `\%03o`, b)
		default:
			dst = append(dst, b)
		}
	}
	return dst
}

func (byteaCodec) Decode(_ *Env, data []byte) (Value, error) { return NewText(string(data)), nil }

const uuidSize = 16

type uuidCodec struct{ textCodec }

// Parse allows braces around the digits, and a dash after any four of them.
func (uuidCodec) Parse(_ *Env, text string) (Value, error) {
	s := text
	if strings.HasPrefix(s, "{") && strings.HasSuffix(s, "}") {
		s = s[1 : len(s)-1]
	}
	data := make([]byte, 0, uuidSize)
	for len(data) < uuidSize && len(s) >= 4 {
		var err error
		if data, err = hex.AppendDecode(data, []byte(s[:4])); err != nil {
			return Null, invalidInput(UUID, text)
		}
		if s = s[4:]; len(data) < uuidSize {
			s = strings.TrimPrefix(s, "-")
		}
	}
	if len(data) < uuidSize || s != "" {
		return Null, invalidInput(UUID, text)
	}
	return NewText(string(data)), nil
}

func (uuidCodec) AppendText(_ *Env, dst []byte, v Value) []byte {
	s := v.Text()
	return fmt.Appendf(dst, "%x-%x-%x-%x-%x", s[:4], s[4:6], s[6:8], s[8:10], s[10:])
}

func (uuidCodec) Decode(_ *Env, data []byte) (Value, error) {
	return NewText(string(data)), checkLength(data, uuidSize)
}
