package session

import (
	"context"
	"errors"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/pgwire"
)

// A Local is a session for the server's own use, without a connection. One goroutine uses it at a time.
// Its errors are *sqlerr.Error, whose positions count bytes of the text that it was given.
type Local struct {
	// Offline is passed to statements as command.Context.Offline.
	Offline bool
	// Notice, if set, receives notices and warnings.
	Notice func(severity string, notice *sqlerr.Error)

	session *Session
}

// A Result is a query's whole answer.
type Result struct {
	Columns []plan.Output
	// Rows hold each value's text form, or nil for NULL.
	Rows [][]*string
}

// Local opens a session as a role, which it does not authenticate. The caller must close it.
func (h *Handler) Local(role string) (*Local, error) {
	s, err := h.newSession(role)
	if err != nil {
		return nil, err
	}
	l := &Local{session: s}
	s.notice = func(e *pgwire.Error) {
		if l.Notice != nil {
			l.Notice(e.Severity, fromWire(e))
		}
	}
	return l, nil
}

// Close frees what the session holds.
func (l *Local) Close() { l.session.Close() }

// Exec runs a script as psql would: one statement at a time, up to the first error, which always has a position.
func (l *Local) Exec(ctx context.Context, script string) error {
	pieces, err := lex.Split(script)
	if err != nil {
		return err
	}
	for _, piece := range pieces {
		err := l.run(ctx, piece.Text, false, func(x *execution, r *routine) error { return r.run(x, discardRow) })
		if err != nil {
			e := sqlerr.From(err)
			return e.At(piece.Start + max(e.Position-1, 0))
		}
	}
	return nil
}

// Query runs one statement. args are the text forms of its parameters.
func (l *Local) Query(ctx context.Context, text string, args ...string) (*Result, error) {
	result := &Result{}
	err := l.run(ctx, text, true, func(x *execution, r *routine) error {
		if len(args) != len(r.params) {
			return sqlerr.New(sqlerr.UndefinedParameter, "the statement takes %d parameters, and was given %d", len(r.params), len(args))
		}
		for i, t := range r.params {
			value, err := x.decode(t, append([]byte{}, args[i]...), false)
			if err != nil {
				return err
			}
			x.args = append(x.args, value)
		}
		result.Columns = r.columns
		return r.run(x, func(row []types.Value) error { return result.add(x, row) })
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (r *Result) add(x *execution, row []types.Value) error {
	texts, size := make([]*string, len(row)), 24*(len(row)+1)
	for i, v := range row {
		if !v.IsNull() {
			texts[i] = new(string(r.Columns[i].Type.AppendText(&x.format, nil, v)))
			size += len(*texts[i])
		}
	}
	r.Rows = append(r.Rows, texts)
	return x.memory.Reserve(int64(size))
}

func (l *Local) run(ctx context.Context, text string, open bool, use func(*execution, *routine) error) error {
	s := l.session
	s.offline = l.Offline
	st, err := s.statementFor(text, nil, open)
	if err == nil {
		err = s.perform(ctx, st, use)
	}
	if err == nil {
		s.commitImplicit()
		return nil
	}
	s.Abort()
	if wire, ok := errors.AsType[*pgwire.Error](err); ok {
		return fromWire(wire)
	}
	return sqlerr.From(err)
}

func fromWire(e *pgwire.Error) *sqlerr.Error {
	return &sqlerr.Error{Code: sqlerr.Code(e.Code), Message: e.Message, Detail: e.Detail, Hint: e.Hint}
}

func errNoClient(what string) error {
	return sqlerr.Unsupported("%s without a client connection", what)
}
