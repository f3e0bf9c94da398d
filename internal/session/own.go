package session

import (
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/sql/parse"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// ownStatement analyses one of Plumbline's own statements.
func (a *analysis) ownStatement() (*routine, error) {
	own := a.own
	if own.Run != nil {
		return action(own.Tag, func(x *execution) error {
			if own.Observation {
				return x.command(own.Run)
			}
			return x.declare(own.Tag, own.Run)
		}), nil
	}
	tree, err := parse.Statement(own.Query)
	if err != nil {
		return nil, nowhere(err)
	}
	inner := analysis{x: a.x, open: true}
	q, err := inner.bind(tree)
	if err != nil {
		return nil, nowhere(err)
	}
	run := func(x *execution, emit emitter) error {
		args, err := x.ownArguments(own, q.bound.Params)
		if err != nil {
			return err
		}
		return q.run(x, args, emit)
	}
	return &routine{tag: "SELECT", counted: true, returnsRows: true, columns: q.bound.Outputs, run: run}, nil
}

func (x *execution) ownArguments(own *command.Statement, params []*types.Type) (args []types.Value, err error) {
	if own.Args == nil {
		return nil, nil
	}
	var texts []string
	err = x.command(func(c *command.Context) (err error) {
		texts, err = own.Args(c)
		return err
	})
	args = make([]types.Value, len(params))
	for i := 0; err == nil && i < len(params); i++ {
		args[i], err = params[i].Parse(&x.format, texts[i])
	}
	return args, err
}

// declare runs a statement that commits a durable change by itself, if the session may.
func (x *execution) declare(tag string, run func(*command.Context) error) error {
	switch s := x.session; {
	case !s.role.Admin:
		return sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied for %s", tag).
			WithDetail(`Role "%s" is read-only.`, s.role.Name).WithHint("Connect as an administrator.")
	case s.tx.phase == explicit:
		return sqlerr.New(sqlerr.ActiveTransaction, "%s cannot run inside a transaction block", tag).
			WithHint("It commits by itself. End the transaction first, or turn on your driver's autocommit.")
	case s.readOnly:
		return errReadOnly(tag)
	}
	return x.command(run)
}

// command runs part of an own statement. Its notices wait until it returns, lest a slow client hold up the catalog.
func (x *execution) command(run func(*command.Context) error) error {
	s := x.session
	var notices []*sqlerr.Error
	err := run(&command.Context{
		Context: x.env.Context, Catalog: s.handler.config.Catalog, Snapshot: x.snapshot, Role: s.role.Name, Offline: s.offline,
		Notice: func(notice *sqlerr.Error) { notices = append(notices, notice) },
	})
	for _, notice := range notices {
		s.tell(notice)
	}
	if s.tx.phase == implicit {
		s.tx.snapshot = nil // the rest of a script sees what this statement did, at any isolation level
	}
	return err
}

func errReadOnly(tag string) error {
	return sqlerr.New(sqlerr.ReadOnlyTransaction, "cannot execute %s in a read-only transaction", tag)
}
