package fn

import (
	"context"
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
}
