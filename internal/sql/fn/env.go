package fn

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Env is one execution of one statement. Only that statement's goroutine uses it.
type Env struct {
	*types.Env
	// Context ends when the statement must stop; its cause is the error to report.
	Context context.Context
	Memory  *Budget
	Started time.Time
	// Session is who asks. Relations and system functions assert it to the wider interface that they need.
	Session Session

	steps uint32
}

// Session is the part of a session that the engine knows about.
type Session interface {
	// Notice sends a message with the severity NOTICE.
	Notice(message string)
}

// Step is called once per round of any loop that input can make long. Now and then it checks for cancellation.
func (e *Env) Step() error {
	if e.steps++; e.steps%1024 != 0 {
		return nil
	}
	return e.Stopped()
}

// Stopped returns why the statement must stop, or nil.
func (e *Env) Stopped() error {
	if e.Context.Err() == nil {
		return nil
	}
	return context.Cause(e.Context)
}

// A Call is one place in a plan where a function is called.
type Call struct {
	*Env
	// ArgTypes and Result have their polymorphic types resolved.
	ArgTypes []*types.Type
	Result   *types.Type
	// Memo belongs to the implementation, for what it can reuse between rows, such as a compiled pattern.
	// It may outlive the statement, so what it holds must be checked against the arguments and settings.
	Memo any
	// Packed is set when a variadic "any" was given as VARIADIC array, which is then the last argument.
	Packed bool
	// Sort is how each column of an ordered-set aggregate's rows was sorted.
	Sort []Direction
}

// A Direction is how one column is sorted.
type Direction struct{ Descending, NullsFirst bool }

// Rest returns the values and types of a variadic "any" that starts at argument first, however they were given.
// They are not known when they were given as a NULL array.
func (c *Call) Rest(args []types.Value, first int) (values []types.Value, valueTypes []*types.Type, known bool) {
	if !c.Packed {
		return args[first:], c.ArgTypes[first:], true
	}
	if args[first].IsNull() {
		return nil, nil, false
	}
	array := args[first].Array()
	return array.Values, slices.Repeat([]*types.Type{cmp.Or(c.ArgTypes[first].Elem, array.Elem)}, len(array.Values)), true
}
