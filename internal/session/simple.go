package session

import (
	"context"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/pgwire"
)

// Query implements pgwire.Session. As in PostgreSQL, nothing runs unless the whole script parses, and its statements
// share a transaction unless they say otherwise.
func (s *Session) Query(ctx context.Context, script string) error {
	s.enter()
	s.Release(pgwire.Statement, "")
	s.Release(pgwire.Portal, "")
	pieces, size, err := s.split(script)
	if err != nil {
		return locate(err, script, 0)
	}
	defer s.release(size)

	s.inScript = len(pieces) > 1
	statements := make([]*statement, len(pieces))
	for i, piece := range pieces {
		if statements[i], err = s.simpleStatement(piece.Text); err != nil {
			return locate(err, script, piece.Start)
		}
	}
	for i, st := range statements {
		if err := s.answer(ctx, st); err != nil {
			return locate(err, script, pieces[i].Start)
		}
	}
	s.commitImplicit()
	return nil
}

// split cuts a client's text into at least one statement, and counts its footprint, which the caller must release.
func (s *Session) split(script string) (pieces []lex.Statement, size int64, err error) {
	if err := types.CheckText(script); err != nil {
		return nil, 0, err
	}
	if size, err = s.keep(script, true); err != nil {
		return nil, 0, err
	}
	if pieces, err = lex.Split(script); err != nil {
		s.release(size)
		return nil, 0, err
	}
	if len(pieces) == 0 {
		pieces = []lex.Statement{{}}
	}
	for i, piece := range pieces {
		if len(piece.Text) < len(script)/2 { // a statement that is kept must not keep the whole script alive
			pieces[i].Text = strings.Clone(piece.Text)
		}
	}
	return pieces, size, nil
}

// answer runs one statement of a script, and writes its whole result.
func (s *Session) answer(ctx context.Context, st *statement) error {
	return s.perform(ctx, st, func(x *execution, r *routine) error {
		var formats pgwire.Formats
		if r.binary {
			formats = pgwire.Formats{1}
		}
		if r.returnsRows {
			s.conn.WriteColumns(s.rows.describe(r.columns, formats))
		}
		if err := r.run(x, s.rows.start(x, r.columns, formats)); err != nil {
			return err
		}
		s.conn.WriteComplete(r.completion(x, s.rows.sent))
		return nil
	})
}

// perform gives use an execution of a statement, which lasts until it returns.
func (s *Session) perform(ctx context.Context, st *statement, use func(*execution, *routine) error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	ctx, stop := s.withTimeout(ctx)
	defer stop()
	x, err := s.begin(ctx, st)
	if err != nil {
		return err
	}
	defer x.memory.Close()
	r, err := x.routineWithLiterals(st)
	if err == nil {
		s.showActive(st, x.env.Started)
		err = use(x, r)
	}
	return blame(ctx, err)
}
