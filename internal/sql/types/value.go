// Package types holds SQL values, PostgreSQL's types, and each type's text and binary forms and ordering.
package types

import (
	"math"
	"unsafe"
)

// A Value is one immutable SQL value in three words; the zero Value is NULL. Numbers and strings are held without an
// allocation. A Value does not know its SQL type: the plan does, and picks the accessor.
//
//	Bool   bool
//	Int    int2, int4, int8, "char", oid, xid, the reg* types; date (days) and time, timestamp and timestamptz
//	       (microseconds), counted from 2000-01-01 as in PostgreSQL's binary format
//	Float  float8, and float4 (already rounded)
//	Text   text, varchar, char, name, unknown, json, bytea (its bytes), uuid (its 16 bytes)
//	Ref    everything else, behind a pointer
type Value struct {
	bits uint64 // the number, or the string's length
	ref  any    // nil, scalar, stringData or a pointer
}

type (
	scalar     struct{}
	stringData *byte
)

// Null is the SQL NULL of every type.
var Null Value

// NewBool makes a boolean.
func NewBool(b bool) Value {
	if b {
		return NewInt(1)
	}
	return NewInt(0)
}

// NewInt makes a value of any type that is held as an integer.
func NewInt(n int64) Value { return Value{uint64(n), scalar{}} }

// NewFloat makes a float8 or a float4.
func NewFloat(f float64) Value { return Value{math.Float64bits(f), scalar{}} }

// NewText makes a value of any type that is held as a string.
func NewText(s string) Value { return Value{uint64(len(s)), stringData(unsafe.StringData(s))} }

// NewRef makes a value of a type that is held behind a pointer. Nobody may change *p afterwards.
func NewRef[T any](p *T) Value { return Value{ref: p} }

// IsNull reports whether v is NULL.
func (v Value) IsNull() bool { return v.ref == nil }

// Bool is false for NULL.
func (v Value) Bool() bool { return v.bits != 0 }

// Int is 0 for NULL.
func (v Value) Int() int64 { return int64(v.bits) }

// Float is 0 for NULL.
func (v Value) Float() float64 { return math.Float64frombits(v.bits) }

// Text panics unless v came from NewText.
func (v Value) Text() string { return unsafe.String(v.ref.(stringData), v.bits) }

// Ref panics unless v came from NewRef with the same T.
func Ref[T any](v Value) *T { return v.ref.(*T) }

// valueSize is what a Value takes in a slice.
const valueSize = int64(unsafe.Sizeof(Value{}))

// A sizer is a value behind a pointer that can be large.
type sizer interface{ Size() int64 }

// Size estimates the bytes that keeping v costs, for memory budgets.
func (v Value) Size() int64 {
	switch ref := v.ref.(type) {
	case nil, scalar:
		return valueSize
	case stringData:
		return valueSize + int64(v.bits)
	case sizer:
		return valueSize + ref.Size()
	}
	return 2 * valueSize
}

// An Array is the value of an array or vector type. An empty array has no dimensions.
type Array struct {
	Elem   *Type
	Dims   []Dim
	Values []Value // the last dimension varies fastest
}

// A Dim is one dimension of an array.
type Dim struct{ Lower, Len int }

// NewArray makes a one-dimensional array that starts at 1. It keeps values.
func NewArray(elem *Type, values []Value) Value {
	a := &Array{Elem: elem, Values: values}
	if len(values) > 0 {
		a.Dims = []Dim{{Lower: 1, Len: len(values)}}
	}
	return NewRef(a)
}

// Array returns the array that v holds.
func (v Value) Array() *Array { return Ref[Array](v) }

// Size estimates the bytes that the array takes.
func (a *Array) Size() int64 { return sizeOf(a.Values) }

// A Row is the value of a record. It carries its fields, which the static type may not know.
type Row struct {
	Fields []Field
	Values []Value
}

// NewRow makes a record. It keeps both slices.
func NewRow(fields []Field, values []Value) Value { return NewRef(&Row{fields, values}) }

// Row returns the record that v holds.
func (v Value) Row() *Row { return Ref[Row](v) }

// Size estimates the bytes that the record takes.
func (r *Row) Size() int64 { return sizeOf(r.Values) }

// sizeOf counts an inner array or record twice. Each level of nesting doubles the quotes of the text form, which
// cannot fail, so it is this estimate that must refuse a value whose text would not fit in memory.
func sizeOf(values []Value) int64 {
	size := 3 * valueSize
	for _, v := range values {
		switch v.ref.(type) {
		case *Array, *Row:
			size += 2 * v.Size()
		default:
			size += v.Size()
		}
	}
	return size
}
