package session

import (
	"context"
	"errors"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/pgwire"
)

var (
	errTimeout = sqlerr.New(sqlerr.QueryCanceled, "canceling statement due to statement timeout")
	errAborted = sqlerr.New(sqlerr.InFailedTransaction, "current transaction is aborted, commands ignored until end of transaction block")

	errIdleInTransaction = fatal(sqlerr.IdleInTransactionTimeout, "terminating connection due to idle-in-transaction timeout")
	errIdle              = fatal(sqlerr.IdleSessionTimeout, "terminating connection due to idle-session timeout")
	errTerminated        = fatal(sqlerr.AdminShutdown, "terminating connection due to administrator command")
	errRoleGone          = fatal(sqlerr.InvalidAuthorization, "terminating connection because its role was dropped or may no longer log in")
)

func fatal(code sqlerr.Code, message string) *pgwire.Error {
	return &pgwire.Error{Severity: "FATAL", Code: string(code), Message: message}
}

// toWire converts an error that points at no text.
func toWire(err error) error { return locate(err, "", 0) }

// locate converts an error of the statement that begins at an offset of the client's text.
func locate(err error, text string, offset int) error {
	if err == nil {
		return nil
	}
	if e, converted := errors.AsType[*pgwire.Error](err); converted {
		return e
	}
	e := sqlerr.From(err)
	wire := &pgwire.Error{Code: string(e.Code), Message: e.Message, Detail: e.Detail, Hint: e.Hint}
	if end := offset + e.Position - 1; e.Position > 0 && text != "" && end >= 0 {
		wire.Position = utf8.RuneCountInString(text[:min(end, len(text))]) + 1
	}
	return wire
}

// nowhere takes the position off an error in a text that the client did not just send.
func nowhere(err error) error {
	if e, ok := errors.AsType[*sqlerr.Error](err); ok {
		return e.At(-1)
	}
	return err
}

// blame replaces the error of something that was interrupted with the reason for the interruption.
func blame(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
