package session

import (
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/namespace"
	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/session/settings"
	"github.com/plumbline-db/plumbline/internal/session/temp"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/pgwire"
)

// A Session is one client's state. It implements pgwire.Session. Other goroutines may use only conn and activity.
type Session struct {
	handler  *Handler
	conn     *pgwire.Conn // nil in a Local
	notice   func(*pgwire.Error)
	role     *roles.Role
	offline  bool // see command.Context
	activity activity
	random   types.Random

	state
	tx       transaction
	initial  *settings.Values
	reported reported
	space    temp.Space
	// generation changes whenever the temporary relations do. Plans remember it, and so keep no old rows alive.
	generation uint64

	prepared map[string]*prepared
	recent   statementCache
	kept     fn.Budget // counts those two, portals' statements and savepoints
	portals  map[string]*portal
	serial   int // of the newest portal

	first     *execution // see newExecution
	rows      rowWriter
	inScript  bool      // a query string of several statements is running
	busySince time.Time // zero between round trips
	idleTimer *time.Timer
}

func (h *Handler) newSession(user string) (*Session, error) {
	role := roles.Kind.Find(h.config.Catalog.Snapshot(), user)
	switch {
	case role == nil: // only a trusted client gets this far
		return nil, sqlerr.New(sqlerr.InvalidAuthorization, `role "%s" does not exist`, user).
			WithHint("The first administrator is %s: connect with -U %[1]s.", roles.FirstName)
	case !role.Login:
		return nil, sqlerr.New(sqlerr.InvalidAuthorization, `role "%s" is not permitted to log in`, user)
	}
	s := &Session{
		handler: h, role: role, initial: h.defaults,
		state:    state{settings: h.defaults, lasting: h.defaults},
		space:    temp.Space{Memory: h.newBudget(), MaxRelations: h.config.Limits.TemporaryTables},
		kept:     h.newBudget(),
		prepared: map[string]*prepared{}, portals: map[string]*portal{},
	}
	s.activity.connected, s.activity.role = time.Now(), role
	return s, nil
}

// enter begins each call from the client.
func (s *Session) enter() {
	if !s.busySince.IsZero() {
		return
	}
	s.busySince = time.Now()
	if s.idleTimer != nil {
		s.idleTimer.Stop()
		s.idleTimer = nil
	}
}

// Ready implements pgwire.Session.
func (s *Session) Ready() pgwire.TxStatus {
	status, now := s.status(), time.Now()
	if !s.busySince.IsZero() {
		s.handler.busyNS.Add(int64(now.Sub(s.busySince)))
	}
	s.busySince, s.inScript = time.Time{}, false
	s.rows.forget()
	s.recycleExecution()
	s.reportSettings()
	s.showIdle(status, now)

	limit, reason := s.settings.IdleInTransaction, errIdleInTransaction
	if status == pgwire.TxIdle {
		limit, reason = s.settings.IdleTimeout, errIdle
	}
	if s.idleTimer != nil {
		s.idleTimer.Stop()
	}
	if limit > 0 {
		s.idleTimer = time.AfterFunc(limit, func() { s.conn.Terminate(reason) })
	}
	return status
}

// Close implements pgwire.Session.
func (s *Session) Close() {
	s.enter()
	s.rollback()
	s.closePortals(func(*portal) bool { return true })
	s.subscribe(s.channels, nil)
	s.space.Memory.Close()
	s.kept.Close()
	if s.conn != nil {
		s.handler.mu.Lock()
		defer s.handler.mu.Unlock()
		delete(s.handler.sessions, s.conn.ID())
	}
}

// followRole makes a change to the session's role take effect, whatever snapshot its transaction reads.
func (s *Session) followRole(latest *catalog.Snapshot) error {
	if slices.Contains(roles.Kind.All(latest), s.role) {
		return nil
	}
	role := roles.Kind.Get(latest, s.role.ID)
	if role == nil || !role.Login {
		return errRoleGone
	}
	s.role = role
	return nil
}

func (s *Session) namesAt(snapshot *catalog.Snapshot) namespace.Namespace {
	return namespace.Namespace{
		Builtin: s.handler.builtin, Views: s.handler.views.At(snapshot), Temporary: s.temporary,
		Path: s.settings.SearchPath, Role: s.role,
	}
}

// tell sends a notice, which is a WARNING unless its code says that all is well.
func (s *Session) tell(notice *sqlerr.Error) {
	severity := "WARNING"
	if notice.Code == sqlerr.SuccessfulCompletion || notice.Code == sqlerr.DuplicateTable {
		severity = "NOTICE"
	}
	if s.settings.Wants(severity) {
		s.notice(&pgwire.Error{Severity: severity, Code: string(notice.Code), Message: notice.Message, Detail: notice.Detail, Hint: notice.Hint})
	}
}

// tooMany is the error of a limit on a session's objects.
func tooMany(what string, limit int, remedy string) error {
	return sqlerr.New(sqlerr.ConfigurationLimitExceeded, "too many %s", what).
		WithDetail("A session may have %d.", limit).WithHint("%s", remedy)
}
