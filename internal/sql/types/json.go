package types

import (
	"github.com/plumbline-db/plumbline/internal/sql/jsontree"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func init() {
	JSON.Codec = jsonCodec{}
	JSONB.Codec, JSONB.Order = jsonbCodec{}, jsonbCodec{}
}

// NewJSONB makes a jsonb of a jsonb tree.
func NewJSONB(n *jsontree.Node) Value { return NewRef(n) }

// ParseJSONB makes a jsonb of JSON text. It does not keep data.
func ParseJSONB(data []byte) (Value, error) {
	text := string(data)
	if err := CheckText(text); err != nil {
		return Null, err
	}
	return jsonbCodec{}.Parse(nil, text)
}

// JSONB returns the tree that v holds.
func (v Value) JSONB() *jsontree.Node { return Ref[jsontree.Node](v) }

type jsonCodec struct{ textCodec }

func (jsonCodec) Parse(_ *Env, text string) (Value, error) {
	return NewText(text), jsontree.Validate(text)
}

func (c jsonCodec) Decode(env *Env, data []byte) (Value, error) {
	text := string(data)
	if err := CheckText(text); err != nil {
		return Null, err
	}
	return c.Parse(env, text)
}

type jsonbCodec struct{}

// jsonbVersion stands before the text in the binary form.
const jsonbVersion = 1

func (jsonbCodec) Parse(_ *Env, text string) (Value, error) {
	n, err := jsontree.Parse(text)
	if err != nil {
		return Null, err
	}
	return NewJSONB(n), nil
}

func (jsonbCodec) AppendText(_ *Env, dst []byte, v Value) []byte {
	return jsontree.Append(dst, v.JSONB())
}

func (jsonbCodec) Decode(_ *Env, data []byte) (Value, error) {
	if len(data) == 0 {
		return Null, errShortBinary
	}
	if data[0] != jsonbVersion {
		return Null, sqlerr.New(sqlerr.InternalError, "unsupported jsonb version number %d", data[0])
	}
	return ParseJSONB(data[1:])
}

func (jsonbCodec) AppendBinary(_ *Env, dst []byte, v Value) []byte {
	return jsontree.Append(append(dst, jsonbVersion), v.JSONB())
}

func (jsonbCodec) Compare(a, b Value) int { return jsontree.Compare(a.JSONB(), b.JSONB()) }

func (jsonbCodec) AppendKey(dst []byte, v Value) []byte { return jsontree.AppendKey(dst, v.JSONB()) }
