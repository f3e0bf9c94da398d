// Package sqlerr holds the errors that SQL clients see: a SQLSTATE, a message, and what helps to act on them.
package sqlerr

import (
	"context"
	"errors"
	"fmt"
)

// Code is a five-character SQLSTATE.
type Code string

// Error is an error or a notice for a client. It is immutable: the With methods return a copy.
type Error struct {
	Code     Code
	Message  string
	Detail   string
	Hint     string
	Position int // 1 + a byte offset into the statement's text; 0 when there is none
}

// New formats an error as fmt.Sprintf does.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Unsupported reports something that PostgreSQL does and Plumbline does not.
func Unsupported(format string, args ...any) *Error {
	return New(FeatureNotSupported, "%s is not supported", fmt.Sprintf(format, args...))
}

func (e *Error) Error() string { return e.Message }

// WithDetail adds facts that do not fit the message.
func (e *Error) WithDetail(format string, args ...any) *Error {
	c := *e
	c.Detail = fmt.Sprintf(format, args...)
	return &c
}

// WithHint adds the remedy.
func (e *Error) WithHint(format string, args ...any) *Error {
	c := *e
	c.Hint = fmt.Sprintf(format, args...)
	return &c
}

// At points at a byte offset of the statement's text. A negative offset points nowhere.
func (e *Error) At(offset int) *Error {
	c := *e
	c.Position = max(offset+1, 0)
	return &c
}

// From returns the Error in err's chain. A cancelled context becomes 57014, and anything else an internal error.
func From(err error) *Error {
	var e *Error
	switch {
	case errors.As(err, &e):
		return e
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return New(QueryCanceled, "canceling statement due to user request")
	}
	return New(InternalError, "%v", err)
}

// Is reports whether err carries the code.
func Is(err error, code Code) bool {
	var e *Error
	return errors.As(err, &e) && e.Code == code
}
