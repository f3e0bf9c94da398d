package types

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func init() { Record.Codec, Record.Order = recordCodec{}, recordCodec{} }

type recordCodec struct{}

var errRecordInput = sqlerr.New(sqlerr.FeatureNotSupported, "input of anonymous composite types is not implemented")

func (recordCodec) Parse(*Env, string) (Value, error) { return Null, errRecordInput }

func (recordCodec) Decode(*Env, []byte) (Value, error) { return Null, errRecordInput }

var recordEscapes = strings.NewReplacer(`"`, `""`, `\`, `\\`)

func (recordCodec) AppendText(env *Env, dst []byte, v Value) []byte {
	row := v.Row()
	dst = append(dst, '(')
	for i, field := range row.Values {
		if i > 0 {
			dst = append(dst, ',')
		}
		if field.IsNull() {
			continue
		}
		start := len(dst)
		dst = row.Fields[i].Type.AppendText(env, dst, field)
		if text := dst[start:]; len(text) == 0 || bytes.ContainsAny(text, `"\(),`+whitespace) {
			escaped := recordEscapes.Replace(string(text))
			dst = append(append(append(dst[:start], '"'), escaped...), '"')
		}
	}
	return append(dst, ')')
}

func (recordCodec) AppendBinary(env *Env, dst []byte, v Value) []byte {
	row := v.Row()
	dst = appendInt(dst, int64(len(row.Values)), 4)
	for i, field := range row.Values {
		t := row.Fields[i].Type
		dst = appendItem(env, appendInt(dst, int64(t.OID), 4), t, field)
	}
	return dst
}

// Compare cannot fail, so it orders records that SQL would refuse to compare by their fields' types.
func (recordCodec) Compare(x, y Value) int {
	a, b := x.Row(), y.Row()
	for i := range min(len(a.Values), len(b.Values)) {
		t := a.Fields[i].Type
		if order := cmp.Compare(t.OID, b.Fields[i].Type.OID); order != 0 {
			return order
		}
		if order := compareNullsLast(orderOf(t), a.Values[i], b.Values[i]); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a.Values), len(b.Values))
}

func (recordCodec) AppendKey(dst []byte, v Value) []byte {
	row := v.Row()
	dst = binary.AppendUvarint(dst, uint64(len(row.Values)))
	for i, field := range row.Values {
		t := row.Fields[i].Type
		dst = appendNullableKey(orderOf(t), binary.AppendUvarint(dst, uint64(t.OID)), field)
	}
	return dst
}

// orderOf returns t's Order. For a type without one, inside an array or a record, the text form stands in.
func orderOf(t *Type) Order {
	if t.Order == nil {
		return textFormOrder{t}
	}
	return t.Order
}

type textFormOrder struct{ t *Type }

func (o textFormOrder) form(v Value) Value { return NewText(o.t.Text(DefaultEnv(), v)) }

func (o textFormOrder) Compare(a, b Value) int { return TextOrder.Compare(o.form(a), o.form(b)) }

func (o textFormOrder) AppendKey(dst []byte, v Value) []byte {
	return TextOrder.AppendKey(dst, o.form(v))
}

func compareNullsLast(order Order, a, b Value) int {
	if a.IsNull() || b.IsNull() {
		return cmp.Compare(NewBool(a.IsNull()).Int(), NewBool(b.IsNull()).Int())
	}
	return order.Compare(a, b)
}

func appendNullableKey(order Order, dst []byte, v Value) []byte {
	if v.IsNull() {
		return append(dst, 0)
	}
	return order.AppendKey(append(dst, 1), v)
}
