package session

import (
	"slices"
	"time"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// transactionControl analyses BEGIN, COMMIT, ROLLBACK and the statements on savepoints.
func transactionControl(node *pg.TransactionStmt) (*routine, error) {
	name := node.SavepointName
	begin := func(x *execution) error { return x.session.beginBlock(node.Options) }
	switch node.Kind {
	case pg.TransactionStmtKind_TRANS_STMT_BEGIN:
		return action("BEGIN", begin), nil
	case pg.TransactionStmtKind_TRANS_STMT_START:
		return action("START TRANSACTION", begin), nil
	case pg.TransactionStmtKind_TRANS_STMT_COMMIT:
		return action("COMMIT", func(x *execution) error { return x.endBlock("COMMIT", node.Chain) }), nil
	case pg.TransactionStmtKind_TRANS_STMT_ROLLBACK:
		return action("ROLLBACK", func(x *execution) error { return x.endBlock("ROLLBACK", node.Chain) }), nil
	case pg.TransactionStmtKind_TRANS_STMT_SAVEPOINT:
		return action("SAVEPOINT", func(x *execution) error { return x.session.setSavepoint(name) }), nil
	case pg.TransactionStmtKind_TRANS_STMT_RELEASE:
		return action("RELEASE", func(x *execution) error { return x.session.releaseSavepoint(name) }), nil
	case pg.TransactionStmtKind_TRANS_STMT_ROLLBACK_TO:
		return action("ROLLBACK", func(x *execution) error { return x.session.rollbackTo(name) }), nil
	}
	return nil, sqlerr.Unsupported("two-phase commit")
}

func errNoBlock(what string) *sqlerr.Error {
	return sqlerr.New(sqlerr.NoActiveTransaction, "%s can only be used in transaction blocks", what)
}

func (s *Session) beginBlock(modes []*pg.Node) error {
	if s.tx.phase == explicit {
		s.tell(sqlerr.New(sqlerr.ActiveTransaction, "there is already a transaction in progress"))
	}
	if err := s.setModes("", modes, true); err != nil {
		return err
	}
	s.tx.phase = explicit
	return nil
}

func (x *execution) endBlock(verb string, chain bool) error {
	s := x.session
	if s.tx.phase == implicit {
		if chain {
			return errNoBlock(verb + " AND CHAIN")
		}
		s.tell(sqlerr.New(sqlerr.NoActiveTransaction, "there is no transaction in progress"))
	}
	old, readOnly := s.tx, s.readOnly
	if verb == "COMMIT" && s.tx.phase != failed {
		s.commit()
	} else {
		s.rollback()
		x.tag = "ROLLBACK"
	}
	if chain {
		s.startTransaction(time.Now())
		s.tx.phase, s.tx.isolation, s.tx.deferrable, s.readOnly = explicit, old.isolation, old.deferrable, readOnly
	}
	return nil
}

func (s *Session) setSavepoint(name string) error {
	if s.tx.phase != explicit {
		return errNoBlock("SAVEPOINT")
	}
	previous := s.tx.before
	if n := len(s.tx.savepoints); n > 0 {
		previous = s.tx.savepoints[n-1].state
	}
	size := s.sizeBeyond(previous)
	if err := s.kept.Reserve(size); err != nil {
		return err
	}
	s.space.Hold()
	s.tx.savepoints = append(s.tx.savepoints, savepoint{name, s.state, s.serial, size})
	return nil
}

func (s *Session) findSavepoint(what, name string) (int, error) {
	if s.tx.phase == implicit {
		return 0, errNoBlock(what)
	}
	for i, candidate := range slices.Backward(s.tx.savepoints) {
		if candidate.name == name {
			return i, nil
		}
	}
	return 0, sqlerr.New(sqlerr.InvalidSavepoint, `savepoint "%s" does not exist`, name)
}

func (s *Session) releaseSavepoint(name string) error {
	i, err := s.findSavepoint("RELEASE SAVEPOINT", name)
	if err == nil {
		s.readOnly = s.tx.savepoints[i].state.readOnly
		s.dropSavepoints(i)
	}
	return err
}

func (s *Session) rollbackTo(name string) error {
	i, err := s.findSavepoint("ROLLBACK TO SAVEPOINT", name)
	if err == nil {
		s.rewind(s.tx.savepoints[i])
		s.dropSavepoints(i + 1)
		s.tx.phase = explicit
	}
	return err
}

func discardStatement(target pg.DiscardMode) *routine {
	switch target {
	case pg.DiscardMode_DISCARD_ALL:
		return action("DISCARD ALL", (*execution).discardAll)
	case pg.DiscardMode_DISCARD_TEMP:
		return action("DISCARD TEMP", func(x *execution) error { return x.session.setTemporary(nil, nil) })
	case pg.DiscardMode_DISCARD_PLANS:
		return action("DISCARD PLANS", func(x *execution) error {
			x.session.generation++
			return nil
		})
	}
	return action("DISCARD SEQUENCES", func(*execution) error { return nil }) // there are none
}

func (x *execution) discardAll() error {
	s := x.session
	if s.inBlock() {
		return sqlerr.New(sqlerr.ActiveTransaction, "DISCARD ALL cannot run inside a transaction block")
	}
	s.closePortals(func(p *portal) bool { return p.x != x })
	s.resetAll()
	s.deallocateAll()
	s.channels = nil
	return s.setTemporary(nil, nil)
}
