package types

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func init() {
	for _, t := range []*Type{Text, Varchar, Unknown, CString, ACLItem} {
		t.Codec, t.Order = textCodec{}, TextOrder
	}
	BPChar.Codec, BPChar.Order = textCodec{}, paddedOrder{}
	Name.Codec, Name.Order = nameCodec{}, TextOrder
	NodeTree.Codec, NodeTree.Order = nodeTreeCodec{}, TextOrder
	Char.Codec, Char.Order = charCodec{}, IntOrder
	Void.Codec = voidCodec{}
}

// CheckText fails with 22021 unless s is UTF-8 and has no NUL.
func CheckText(s string) error {
	if utf8.ValidString(s) && strings.IndexByte(s, 0) < 0 {
		return nil
	}
	for {
		r, size := utf8.DecodeRuneInString(s)
		if r == 0 || r == utf8.RuneError && size == 1 {
			return sqlerr.New(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8": % #x`,
				s[:min(claimedLength(s[0]), len(s))])
		}
		s = s[size:]
	}
}

// claimedLength is the length of the UTF-8 sequence that starts with a byte.
func claimedLength(first byte) int {
	switch {
	case first&0xe0 == 0xc0:
		return 2
	case first&0xf0 == 0xe0:
		return 3
	case first&0xf8 == 0xf0:
		return 4
	}
	return 1
}

type textCodec struct{}

func (textCodec) Parse(_ *Env, text string) (Value, error) { return NewText(text), nil }

func (textCodec) AppendText(_ *Env, dst []byte, v Value) []byte { return append(dst, v.Text()...) }

func (textCodec) Decode(_ *Env, data []byte) (Value, error) {
	s := string(data)
	return NewText(s), CheckText(s)
}

func (textCodec) AppendBinary(_ *Env, dst []byte, v Value) []byte { return append(dst, v.Text()...) }

// Unpadded returns a char(n) without its trailing spaces, which do not count.
func Unpadded(v Value) Value { return NewText(strings.TrimRight(v.Text(), " ")) }

type paddedOrder struct{}

func (paddedOrder) Compare(a, b Value) int { return textOrder{}.Compare(Unpadded(a), Unpadded(b)) }

func (paddedOrder) AppendKey(dst []byte, v Value) []byte {
	return textOrder{}.AppendKey(dst, Unpadded(v))
}

// MaxNameLength is the most bytes that a name has.
const MaxNameLength = 63

// NewName makes a name, cut between characters to MaxNameLength.
func NewName(s string) Value {
	if len(s) <= MaxNameLength {
		return NewText(s)
	}
	end := MaxNameLength
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return NewText(s[:end])
}

type nameCodec struct{ textCodec }

func (nameCodec) Parse(_ *Env, text string) (Value, error) { return NewName(text), nil }

func (c nameCodec) Decode(env *Env, data []byte) (Value, error) {
	if len(data) > MaxNameLength {
		return Null, sqlerr.New(sqlerr.NameTooLong, "identifier too long").
			WithDetail("Identifier must be less than %d characters.", MaxNameLength+1)
	}
	return c.textCodec.Decode(env, data)
}

type nodeTreeCodec struct{ textCodec }

var errNodeTreeInput = sqlerr.New(sqlerr.FeatureNotSupported, "cannot accept a value of type pg_node_tree")

func (nodeTreeCodec) Parse(*Env, string) (Value, error) { return Null, errNodeTreeInput }

func (nodeTreeCodec) Decode(*Env, []byte) (Value, error) { return Null, errNodeTreeInput }

// charCodec holds a "char" as its byte, from 0 to 255.
type charCodec struct{}

func (charCodec) Parse(_ *Env, text string) (Value, error) {
	if text == "" {
		return NewInt(0), nil
	}
	if len(text) == 4 && text[0] == '\\' {
		if n, err := strconv.ParseUint(text[1:], 8, 16); err == nil {
			return NewInt(int64(byte(n))), nil
		}
	}
	return NewInt(int64(text[0])), nil
}

func (charCodec) AppendText(_ *Env, dst []byte, v Value) []byte {
	switch c := byte(v.Int()); {
	case c == 0:
		return dst
	case c >= utf8.RuneSelf:
		return fmt.Appendf(dst, `\%03o`, c)
	default:
		return append(dst, c)
	}
}

func (charCodec) Decode(_ *Env, data []byte) (Value, error) {
	if err := checkLength(data, 1); err != nil {
		return Null, err
	}
	return NewInt(int64(data[0])), nil
}

func (charCodec) AppendBinary(_ *Env, dst []byte, v Value) []byte { return append(dst, byte(v.Int())) }

// VoidValue is what a function that returns void gives. It is not NULL.
var VoidValue = NewText("")

type voidCodec struct{}

func (voidCodec) Parse(*Env, string) (Value, error) { return VoidValue, nil }

func (voidCodec) AppendText(_ *Env, dst []byte, _ Value) []byte { return dst }

func (voidCodec) Decode(_ *Env, data []byte) (Value, error) { return VoidValue, checkLength(data, 0) }

func (voidCodec) AppendBinary(_ *Env, dst []byte, _ Value) []byte { return dst }
