package plan

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// An Expr is a typed scalar expression. Every coercion is explicit, and an Expr is never changed once built.
type Expr interface {
	Type() *types.Type
}

// Typed gives an expression its type.
type Typed struct{ T *types.Type }

// Type returns the type of the result.
func (t Typed) Type() *types.Type { return t.T }

// Boolean gives an expression the type boolean.
type Boolean struct{}

// Type returns boolean.
func (Boolean) Type() *types.Type { return types.Bool }

// Const is a known value.
type Const struct {
	Typed
	Value types.Value
}

// Param is $n, counted from 0.
type Param struct {
	Typed
	Index int
}

// Ref reads a column: one of the node's input, of an enclosing query, of the left side of a lateral join, or of a Let.
type Ref struct {
	Typed
	Column ColumnID
}

// Call applies a scalar function, which an operator or a cast may be. Defaults are filled in.
type Call struct {
	Typed
	Function *fn.Function
	Args     []Expr
	Symbol   string // the operator as written, if it was one
	Packed   bool   // a variadic "any" was given as VARIADIC array
}

// And is true when all of its arguments are.
type And struct {
	Boolean
	Args []Expr
}

// Or is true when any of its arguments is.
type Or struct {
	Boolean
	Args []Expr
}

// Not negates.
type Not struct {
	Boolean
	Arg Expr
}

// Is tests a value, and is never NULL.
type Is struct {
	Boolean
	Arg  Expr
	Test Test
}

// Test is what Is asks. On a record, IsNull and IsNotNull ask it of every field.
type Test byte

// The tests. IS UNKNOWN is IsNull.
const (
	IsNull Test = iota
	IsNotNull
	IsTrue
	IsNotTrue
	IsFalse
	IsNotFalse
)

// Distinct is IS DISTINCT FROM, on the two arguments of Equal.
type Distinct struct {
	Boolean
	Equal *Call
}

// Case gives the result of the first condition that is true. Else is never nil.
type Case struct {
	Typed
	Whens []When
	Else  Expr
}

// When is one branch of a Case.
type When struct{ Condition, Result Expr }

// Coalesce gives its first argument that is not NULL, and evaluates no further.
type Coalesce struct {
	Typed
	Args []Expr
}

// Extreme is GREATEST or LEAST.
type Extreme struct {
	Typed
	Greatest bool
	Args     []Expr
}

// Let evaluates Value once, as the column that Body refers to. It serves CASE x WHEN, NULLIF and row comparisons.
type Let struct {
	Typed
	Column      ColumnID
	Value, Body Expr
}

// Relabel gives a value another type that holds it alike.
type Relabel struct {
	Typed
	Arg Expr
}

// ViaText casts by writing the text form and reading it as the other type.
type ViaText struct {
	Typed
	Arg Expr
}

// MapArray casts an array: Body gives each new element from the old one, in Element, which may be NULL.
type MapArray struct {
	Typed
	Arg     Expr
	Element ColumnID
	Body    Expr
}

// MakeArray is ARRAY[...]. With Nested the elements are arrays, which become one more dimension.
type MakeArray struct {
	Typed
	Elements []Expr
	Nested   bool
}

// MakeRow is ROW(...). Its type has the fields.
type MakeRow struct {
	Typed
	Fields []Expr
}

// Field selects one field of a record.
type Field struct {
	Typed
	Arg   Expr
	Index int
}

// Subscript reads an element of an array, by Upper alone, or a slice, in which a nil bound is open.
type Subscript struct {
	Typed
	Arg          Expr
	Slice        bool
	Lower, Upper []Expr
}

// Quantified is x op ANY (array), or ALL, which an IN list also becomes. Compare's second argument is the array; its
// function takes an element.
type Quantified struct {
	Boolean
	All     bool
	Compare *Call
}

// Subquery runs a query, which may refer to enclosing columns.
type Subquery struct {
	Typed
	Kind  SubqueryKind
	Input Node
	// Value is computed from each of Input's rows: the result, the element, or the test of ANY and ALL. EXISTS has none.
	Value Expr
}

// SubqueryKind says how a subquery's rows become one value.
type SubqueryKind byte

// The kinds of subquery. IN is AnySubquery.
const (
	ScalarSubquery SubqueryKind = iota
	ExistsSubquery
	AnySubquery
	AllSubquery
	ArraySubquery
)
