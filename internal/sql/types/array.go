package types

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// An element's Codec and Order are looked up at each use, so it does not matter which init runs first.
func init() {
	for _, t := range All() {
		if t.Elem == nil {
			continue
		}
		if t.Codec = (arrayCodec{t.Elem}); t.Elem.Array != t {
			t.Codec = vectorCodec{arrayCodec{t.Elem}}
		}
		if t.Elem != JSON {
			t.Order = arrayCodec{t.Elem}
		}
	}
	AnyArray.Codec, AnyArray.Order = arrayCodec{}, arrayCodec{}
	OidVector.Order = shortestFirst{OidVector.Order}
}

type shortestFirst struct{ Order }

func (o shortestFirst) Compare(a, b Value) int {
	return cmp.Or(cmp.Compare(len(a.Array().Values), len(b.Array().Values)), o.Order.Compare(a, b))
}

// The limits of an array.
const (
	MaxDims     = 6
	MaxElements = 134217727
)

// ErrArrayTooLarge reports more than MaxElements.
var ErrArrayTooLarge = sqlerr.New(sqlerr.ProgramLimitExceeded, "array size exceeds the maximum allowed (%d)", MaxElements)

// Upper is the last subscript.
func (d Dim) Upper() int { return d.Lower + d.Len - 1 }

// CheckDimCount fails if an array may not have n dimensions.
func CheckDimCount(n int) error {
	if n > MaxDims {
		return sqlerr.New(sqlerr.ProgramLimitExceeded,
			"number of array dimensions (%d) exceeds the maximum allowed (%d)", n, MaxDims)
	}
	return nil
}

// CountElements returns how many elements an array of that shape has, or fails if there can be no such array.
func CountElements(dims []Dim) (int, error) {
	if err := CheckDimCount(len(dims)); err != nil || len(dims) == 0 {
		return 0, err
	}
	count := 1
	for _, d := range dims {
		if count *= d.Len; d.Len < 0 || count > MaxElements {
			return 0, ErrArrayTooLarge
		}
	}
	for _, d := range dims {
		if d.Lower+d.Len > math.MaxInt32 {
			return 0, sqlerr.New(sqlerr.ProgramLimitExceeded, "array lower bound is too large: %d", d.Lower)
		}
	}
	return count, nil
}

// NewShapedArray makes an array with those dimensions, or with none if it is empty. It keeps both slices.
func NewShapedArray(elem *Type, dims []Dim, values []Value) Value {
	if len(values) == 0 {
		dims = nil
	}
	return NewRef(&Array{Elem: elem, Dims: dims, Values: values})
}

// NewVector makes an int2vector or an oidvector, whose subscripts start at 0. It keeps values.
func NewVector(elem *Type, values []Value) Value {
	return NewRef(&Array{Elem: elem, Dims: []Dim{{Len: len(values)}}, Values: values})
}

// arrayCodec is the Codec and the Order of an array. Without elem it serves anyarray, and asks each value.
type arrayCodec struct{ elem *Type }

func (c arrayCodec) elemOf(a *Array) *Type { return cmp.Or(c.elem, a.Elem) }

// Compare goes by the elements first, and then by the shape.
func (c arrayCodec) Compare(x, y Value) int {
	a, b := x.Array(), y.Array()
	order := orderOf(c.elemOf(a))
	return cmp.Or(
		slices.CompareFunc(a.Values, b.Values, func(x, y Value) int { return compareNullsLast(order, x, y) }),
		cmp.Compare(len(a.Dims), len(b.Dims)),
		slices.CompareFunc(a.Dims, b.Dims, func(x, y Dim) int { return cmp.Compare(x.Len, y.Len) }),
		slices.CompareFunc(a.Dims, b.Dims, func(x, y Dim) int { return cmp.Compare(x.Lower, y.Lower) }))
}

func (c arrayCodec) AppendKey(dst []byte, v Value) []byte {
	a := v.Array()
	dst = append(dst, byte(len(a.Dims)))
	for _, d := range a.Dims {
		dst = binary.AppendVarint(binary.AppendVarint(dst, int64(d.Lower)), int64(d.Len))
	}
	order := orderOf(c.elemOf(a))
	for _, element := range a.Values {
		dst = appendNullableKey(order, dst, element)
	}
	return dst
}

var errAnyArrayInput = sqlerr.New(sqlerr.FeatureNotSupported, "cannot accept a value of type anyarray")

func (c arrayCodec) Decode(env *Env, data []byte) (Value, error) {
	if c.elem == nil {
		return Null, errAnyArrayInput
	}
	dims, data, err := c.decodeHeader(data)
	if err != nil {
		return Null, err
	}
	count, err := CountElements(dims)
	if err != nil {
		return Null, err
	}
	values := make([]Value, 0, min(count, len(data)/4)) // the count is only a claim
	for range count {
		var element Value
		if element, data, err = decodeItem(env, c.elem, data); err != nil {
			return Null, err
		}
		values = append(values, element)
	}
	return NewShapedArray(c.elem, dims, values), checkLength(data, 0)
}

func (c arrayCodec) decodeHeader(data []byte) (dims []Dim, rest []byte, err error) {
	if len(data) < 12 {
		return nil, nil, errShortBinary
	}
	word := func(i int) int { return int(readInt(data[4*i : 4*i+4])) }
	count, flags, elem := word(0), word(1), OID(word(2))
	switch {
	case count < 0:
		return nil, nil, sqlerr.New(sqlerr.InvalidBinaryRepresentation, "invalid number of dimensions: %d", count)
	case count > MaxDims:
		return nil, nil, CheckDimCount(count)
	case flags&^1 != 0:
		return nil, nil, sqlerr.New(sqlerr.InvalidBinaryRepresentation, "invalid array flags")
	case elem != c.elem.OID:
		return nil, nil, sqlerr.New(sqlerr.DatatypeMismatch,
			"binary data has array element type %d instead of expected %d (%s)", elem, c.elem.OID, c.elem.SQLName)
	case len(data) < 12+8*count:
		return nil, nil, errShortBinary
	}
	for i := range count {
		dims = append(dims, Dim{Len: word(3 + 2*i), Lower: word(4 + 2*i)})
	}
	return dims, data[12+8*count:], nil
}

func (c arrayCodec) AppendBinary(env *Env, dst []byte, v Value) []byte {
	a := v.Array()
	elem := c.elemOf(a)
	dst = appendInt(dst, int64(len(a.Dims)), 4)
	dst = appendInt(dst, NewBool(slices.ContainsFunc(a.Values, Value.IsNull)).Int(), 4)
	dst = appendInt(dst, int64(elem.OID), 4)
	for _, d := range a.Dims {
		dst = appendInt(appendInt(dst, int64(d.Len), 4), int64(d.Lower), 4)
	}
	for _, element := range a.Values {
		dst = appendItem(env, dst, elem, element)
	}
	return dst
}

// decodeItem reads a length, which is -1 for NULL, and a binary form of that length.
func decodeItem(env *Env, t *Type, data []byte) (v Value, rest []byte, err error) {
	if len(data) < 4 {
		return Null, nil, errShortBinary
	}
	size, data := int(readInt(data[:4])), data[4:]
	if size == -1 {
		return Null, data, nil
	}
	if size < 0 || size > len(data) {
		return Null, nil, sqlerr.New(sqlerr.InvalidBinaryRepresentation, "insufficient data left in message")
	}
	v, err = t.Decode(env, data[:size])
	return v, data[size:], err
}

func appendItem(env *Env, dst []byte, t *Type, v Value) []byte {
	if dst = appendInt(dst, -1, 4); v.IsNull() {
		return dst
	}
	start := len(dst)
	dst = t.AppendBinary(env, dst, v)
	binary.BigEndian.PutUint32(dst[start-4:], uint32(len(dst)-start))
	return dst
}

// vectorCodec writes numbers with spaces between them.
type vectorCodec struct{ arrayCodec }

func (c vectorCodec) Parse(env *Env, text string) (Value, error) {
	var values []Value
	for field := range strings.FieldsSeq(text) {
		v, err := c.elem.Parse(env, field)
		if err != nil {
			return Null, err
		}
		values = append(values, v)
	}
	return NewVector(c.elem, values), nil
}

func (c vectorCodec) AppendText(env *Env, dst []byte, v Value) []byte {
	for i, element := range v.Array().Values {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = c.elem.AppendText(env, dst, element)
	}
	return dst
}

func (c vectorCodec) Decode(env *Env, data []byte) (Value, error) {
	v, err := c.arrayCodec.Decode(env, data)
	if err != nil {
		return Null, err
	}
	a := v.Array()
	if len(a.Dims) != 1 || a.Dims[0].Lower != 0 || slices.ContainsFunc(a.Values, Value.IsNull) {
		return Null, sqlerr.New(sqlerr.InvalidBinaryRepresentation, "invalid %svector data", c.elem.Name)
	}
	return NewVector(c.elem, a.Values), nil
}
