package session

import (
	"context"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/namespace"
	"github.com/plumbline-db/plumbline/internal/session/temp"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// An execution is one run of one statement, and what it sees. It is the fn.Session of its env.
type execution struct {
	session  *Session
	env      fn.Env
	format   types.Env
	memory   fn.Budget
	snapshot *catalog.Snapshot
	names    namespace.Namespace
	regNames types.Names

	args     []types.Value
	affected int    // the count in the tag of a statement that returns no rows
	tag      string // replaces the routine's
}

// begin starts an execution of st, and a transaction if there is none. The caller must close its memory.
func (s *Session) begin(ctx context.Context, st *statement) (*execution, error) {
	if s.tx.phase == failed && !st.endsFailure() {
		return nil, errAborted
	}
	latest, now := s.handler.config.Catalog.Snapshot(), time.Now()
	if err := s.followRole(latest); err != nil {
		return nil, err
	}
	if s.tx.phase == none {
		s.startTransaction(now)
	}
	x := s.newExecution()
	x.session, x.snapshot = s, s.tx.snapshotFor(st, latest)
	x.names = s.namesAt(x.snapshot)
	x.format.Now = s.tx.started
	x.wire(ctx, now)
	return x, nil
}

// newExecution saves most of the garbage of a short round trip: its first execution is the session's own, unless a portal
// has kept that from the round trip before.
func (s *Session) newExecution() *execution {
	if s.first == nil {
		s.first = &execution{}
	}
	if s.first.session == nil {
		return s.first
	}
	return &execution{}
}

// recycleExecution ends a round trip.
func (s *Session) recycleExecution() {
	if len(s.portals) > 0 {
		s.first = nil
	} else if s.first != nil {
		*s.first = execution{}
	}
}

// fork returns an execution that sees the same, and can outlive x.
func (x *execution) fork() *execution {
	other := &execution{session: x.session, format: x.format, snapshot: x.snapshot, names: x.names, args: x.args}
	other.wire(x.env.Context, x.env.Started)
	return other
}

func (x *execution) wire(ctx context.Context, started time.Time) {
	x.memory = x.session.handler.newBudget()
	x.env = fn.Env{Env: &x.format, Context: ctx, Memory: &x.memory, Started: started, Session: x}
	x.followSettings()
}

// followSettings brings the formats of values up to date.
func (x *execution) followSettings() {
	now := x.format.Now
	x.format = x.session.settings.Format
	x.format.Now, x.format.Random = now, &x.session.random
	if x.session.handler.config.Names != nil {
		x.format.Names = x
	}
}

// withTimeout applies statement_timeout.
func (s *Session) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.settings.StatementTimeout == 0 {
		return ctx, func() {}
	}
	return context.WithTimeoutCause(ctx, s.settings.StatementTimeout, errTimeout)
}

func executionOf(env *fn.Env) *execution { return env.Session.(*execution) }

// Notice implements fn.Session.
func (x *execution) Notice(message string) {
	x.session.tell(sqlerr.New(sqlerr.SuccessfulCompletion, "%s", message))
}

// Snapshot implements relation.Session.
func (x *execution) Snapshot() *catalog.Snapshot { return x.snapshot }

// Namespace serves namespace.Of.
func (x *execution) Namespace() *namespace.Namespace { return &x.names }

// Temporary serves the scans of temporary tables.
func (x *execution) Temporary() *temp.State { return x.names.Temporary }

// NameOf implements types.Names, which few statements need.
func (x *execution) NameOf(t *types.Type, oid types.OID) (string, bool) {
	return x.RegisteredNames().NameOf(t, oid)
}

// OIDOf implements types.Names.
func (x *execution) OIDOf(t *types.Type, name string) (types.OID, error) {
	return x.RegisteredNames().OIDOf(t, name)
}

// RegisteredNames returns what Config.Names made for this execution.
func (x *execution) RegisteredNames() types.Names {
	if x.regNames == nil {
		x.regNames = x.session.handler.config.Names(&x.env)
	}
	return x.regNames
}
