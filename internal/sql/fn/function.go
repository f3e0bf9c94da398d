// Package fn is the registry of functions, operators and casts, and what their implementations see of a statement.
package fn

import "github.com/plumbline-db/plumbline/internal/sql/types"

// A Function is one overload, and one row of pg_proc. Exactly one of Scalar, Set, Aggregate and Window is set.
type Function struct {
	Schema, Name string
	Args         []Arg
	Variadic     bool // the last argument is an array, or "any", that calls spell out
	Result       *types.Type
	Outputs      []types.Field // the OUT arguments of a function that returns a record
	Volatility   Volatility
	// SeesNulls is the opposite of PostgreSQL's STRICT. Without it a NULL argument gives NULL, or no rows, or is a row
	// that an aggregate skips, and the implementation is not called.
	SeesNulls bool
	Doc       string
	// Compares is set when the function is that comparison under Order, which fits both arguments.
	Compares Comparison
	Order    types.Order

	Scalar    Scalar
	Set       Set
	Aggregate func() Accumulator
	Window    Window
	// DirectArgs is how many leading arguments of an ordered-set aggregate stand before WITHIN GROUP.
	DirectArgs int
	OrderedSet bool
}

// An Arg is a declared argument. Name and Default are optional; Default is a literal in the type's text form.
type Arg struct {
	Name    string
	Type    *types.Type
	Default *string
}

// Volatility says when two calls with the same arguments give the same result.
type Volatility byte

// The values of pg_proc.provolatile.
const (
	Immutable Volatility = 'i' // always
	Stable    Volatility = 's' // within a statement
	Volatile  Volatility = 'v' // never
)

// A Scalar computes one value. It may not keep args, which its caller reuses.
// Arguments of a variadic array arrive as one array; those of a variadic "any" arrive one by one.
type Scalar func(c *Call, args []types.Value) (types.Value, error)

// A Set computes rows: one value each, or one per output. It stops at the first error from emit, and returns that.
// emit does not keep its slice.
type Set func(c *Call, args []types.Value, emit func(row []types.Value) error) error

// An Accumulator folds one group. An ordered-set aggregate gets its rows sorted, without the direct arguments.
type Accumulator interface {
	// Add reserves from c.Memory whatever it keeps.
	Add(c *Call, args []types.Value) error
	// Result leaves the state as it is: a window goes on adding.
	Result(c *Call, direct []types.Value) (types.Value, error)
}

// A Remover is an Accumulator that can forget its oldest row, so that a sliding frame need not start again at each row.
type Remover interface {
	// Remove undoes an Add of args. If it cannot do so exactly it returns false, and is not used again.
	Remove(c *Call, args []types.Value) bool
}

// A Window computes a window function for the current row of a partition.
type Window func(c *Call, p Partition) (types.Value, error)

// A Partition is a window's sorted rows, numbered from 0, seen from one of them.
type Partition interface {
	Len() int
	Current() int
	// Peers returns the half-open run of rows that sort equal to the current one, and the run's number from 0.
	Peers() (start, end, number int)
	// InFrame returns the nth row of the frame, from 0, or from -1 at its end.
	InFrame(n int) (row int, found bool)
	Arg(row, arg int) types.Value
}

// An Operator is one row of pg_operator. Left is nil for a prefix operator.
type Operator struct {
	Name        string
	Left, Right *types.Type
	*Function
}

// A Comparison is a function that is nothing but a test of Order.Compare. The planner may hash, index or inline it.
type Comparison byte

// The six comparisons. The zero value is none.
const (
	Equal Comparison = iota + 1
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
)

// A Cast is one row of pg_cast. Casts between arrays, and those through the text form, are not listed.
type Cast struct {
	From, To *types.Type
	Context  CastContext
	// Function is nil when the value needs no change. Where From is To, it applies a type modifier, and its arguments
	// are the value, the modifier (int4) and whether the cast is explicit (bool).
	Function *Function
}

// CastContext is the least explicit place in which a cast applies.
type CastContext byte

// From the least explicit to the most.
const (
	Implicit CastContext = iota
	Assignment
	Explicit
)
