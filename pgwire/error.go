package pgwire

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgproto3/v2"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Error is an error or a notice as the client receives it. Any other error reaches the client as an internal one.
type Error struct {
	Severity string // ERROR when empty; FATAL ends the connection; a notice has WARNING, NOTICE or the like
	Code     string // the SQLSTATE
	Message  string
	Detail   string
	Hint     string
	Position int    // counts characters of the query from 1; 0 for none
	Where    string // what the server was doing
}

func (e *Error) Error() string { return e.Message }

const (
	severityError = "ERROR"
	severityFatal = "FATAL"
)

var (
	errCanceled     = newError(sqlerr.QueryCanceled, "canceling statement due to user request")
	errShutdown     = fatal(sqlerr.AdminShutdown, "terminating connection because the server is shutting down")
	errDisconnected = fatal(sqlerr.ConnectionFailure, "connection to client lost")
	errStalled      = fatal(sqlerr.ConnectionFailure, "terminating connection because the client stopped reading")
	errBacklog      = fatal(sqlerr.ProgramLimitExceeded, "terminating connection because too many notifications await delivery")
	errTooMany      = &Error{
		Severity: severityFatal, Code: string(sqlerr.TooManyConnections), Message: "sorry, too many clients already",
		Hint: "Close idle connections, or raise the server's connection limit.",
	}
)

func newError(code sqlerr.Code, format string, args ...any) *Error {
	return &Error{Severity: severityError, Code: string(code), Message: fmt.Sprintf(format, args...)}
}

func fatal(code sqlerr.Code, format string, args ...any) *Error {
	return asFatal(newError(code, format, args...))
}

func violation(format string, args ...any) *Error {
	return fatal(sqlerr.ProtocolViolation, format, args...)
}

func asError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return newError(sqlerr.InternalError, "%v", err)
}

func asFatal(err error) *Error {
	e := *asError(err)
	e.Severity = severityFatal
	return &e
}

func (e *Error) response(defaultSeverity string) *pgproto3.ErrorResponse {
	severity := e.Severity
	if severity == "" {
		severity = defaultSeverity
	}
	return &pgproto3.ErrorResponse{
		Severity: severity, SeverityUnlocalized: severity, Code: e.Code, Position: int32(e.Position),
		Message: wireString(e.Message), Detail: wireString(e.Detail), Hint: wireString(e.Hint), Where: wireString(e.Where),
	}
}

// wireString makes text safe for a field that ends at a zero byte and that clients decode as UTF-8.
func wireString(s string) string {
	if utf8.ValidString(s) && strings.IndexByte(s, 0) < 0 {
		return s
	}
	return strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", "\uFFFD"), "\uFFFD")
}
