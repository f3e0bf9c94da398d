package session

import (
	"cmp"
	"time"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/bind"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/pgwire"
)

// A prepared statement came from the protocol's Parse, or from PREPARE. Either outlives a rollback.
type prepared struct {
	*statement
	source  string // what the client sent to Parse, in which the statement begins at offset
	offset  int
	fromSQL bool
	created time.Time
	size    int64
	uses    int64
}

func (p *prepared) locate(err error) error { return locate(err, p.source, p.offset) }

// prepare analyses a statement, and keeps it under a name.
func (x *execution) prepare(name string, p *prepared) (err error) {
	s := x.session
	if _, err := x.routineOf(p.statement); err != nil {
		return err
	}
	if s.prepared[name] != nil {
		return sqlerr.New(sqlerr.DuplicatePreparedStatement, `prepared statement "%s" already exists`, name)
	}
	if limit := s.handler.config.Limits.PreparedStatements; name != "" && namedCount(s.prepared) >= limit {
		return tooMany("prepared statements", limit, "DEALLOCATE those that are no longer needed, or shrink the driver's statement cache.")
	}
	if p.size, err = s.keep(cmp.Or(p.source, p.text), name == ""); err == nil {
		p.fixed, p.created, s.prepared[name] = true, x.env.Started, p
	}
	return err
}

func namedCount[T any](objects map[string]*T) int {
	if objects[""] != nil {
		return len(objects) - 1
	}
	return len(objects)
}

func (s *Session) preparedNamed(name string) (*prepared, error) {
	switch p := s.prepared[name]; {
	case p != nil:
		return p, nil
	case name == "":
		return nil, sqlerr.New(sqlerr.InvalidStatementName, "unnamed prepared statement does not exist")
	}
	return nil, sqlerr.New(sqlerr.InvalidStatementName, `prepared statement "%s" does not exist`, name)
}

func (a *analysis) prepareStatement(node *pg.PrepareStmt) *routine {
	text := a.text
	return action("PREPARE", func(x *execution) error {
		st := &statement{text: text, display: text, tree: node.Query, open: true}
		for _, name := range node.Argtypes {
			t, _, err := bind.Type(name.GetTypeName())
			if err != nil {
				return err
			}
			if t == types.Unknown {
				t = nil
			}
			st.declared = append(st.declared, t)
		}
		return x.prepare(node.Name, &prepared{statement: st, fromSQL: true})
	})
}

func (a *analysis) executeStatement(node *pg.ExecuteStmt) (*routine, error) {
	p, err := a.x.session.preparedNamed(node.Name)
	if err != nil {
		return nil, err
	}
	inner, err := a.x.routineOf(p.statement)
	if err != nil {
		return nil, nowhere(err)
	}
	if len(inner.params) > 0 && len(node.Params) != len(inner.params) {
		return nil, sqlerr.New(sqlerr.SyntaxError, `wrong number of parameters for prepared statement "%s"`, node.Name).
			WithDetail("Expected %d parameters but got %d.", len(inner.params), len(node.Params))
	}
	r := *inner
	r.transient, r.arguments = true, nil
	for i, t := range inner.params {
		bound, err := bind.Expression(node.Params[i], t, types.NoModifier, a.x.bindOptions())
		if err != nil {
			return nil, err
		}
		r.arguments = append(r.arguments, &query{bound: bound})
	}
	r.run = func(x *execution, emit emitter) (err error) {
		if x.args, err = r.argumentsIn(x); err != nil {
			return err
		}
		p.uses++
		return nowhere(inner.run(x, emit))
	}
	return &r, nil
}

// argumentsIn returns the values of the parameters of the routine's query.
func (r *routine) argumentsIn(x *execution) (args []types.Value, err error) {
	if r.arguments == nil {
		return x.args, nil
	}
	args = make([]types.Value, len(r.arguments))
	for i := 0; err == nil && i < len(args); i++ {
		args[i], err = r.arguments[i].value(x, nil)
	}
	return args, err
}

func deallocateStatement(name string) *routine {
	if name == "" {
		return action("DEALLOCATE ALL", func(x *execution) error {
			x.session.deallocateAll()
			return nil
		})
	}
	return action("DEALLOCATE", func(x *execution) error {
		_, err := x.session.preparedNamed(name)
		x.session.Release(pgwire.Statement, name)
		return err
	})
}

func (s *Session) deallocateAll() {
	for name := range s.prepared {
		if name != "" {
			s.Release(pgwire.Statement, name)
		}
	}
	s.kept.Trim()
}
