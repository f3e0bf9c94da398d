package session

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/session/settings"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/pgwire"
)

// maxShownQuery is how much of a statement's text other sessions see.
const maxShownQuery = 1023

// activity is what a session shows to others.
type activity struct {
	mu sync.Mutex
	status
}

type status struct {
	role                      *roles.Role
	application, state, query string

	connected, transactionStart, queryStart, stateChange time.Time
}

var idleStates = map[pgwire.TxStatus]string{
	pgwire.TxIdle: "idle", pgwire.TxOpen: "idle in transaction", pgwire.TxFailed: "idle in transaction (aborted)",
}

// id is the session's process id, or 0 if it has no connection.
func (s *Session) id() uint32 {
	if s.conn == nil {
		return 0
	}
	return s.conn.ID()
}

// showActive is called only for a statement that has passed analysis: a misspelt one may hold a secret, unrecognised.
func (s *Session) showActive(st *statement, now time.Time) {
	if s.conn != nil {
		s.handler.statements.Add(1)
	}
	query := st.display
	if len(query) > maxShownQuery {
		query = strings.Clone(strings.ToValidUTF8(query[:maxShownQuery], ""))
	}
	a := &s.activity
	a.mu.Lock()
	defer a.mu.Unlock()
	a.state, a.query, a.queryStart = "active", query, now
	s.showCommon(now)
}

func (s *Session) showIdle(status pgwire.TxStatus, now time.Time) {
	s.activity.mu.Lock()
	defer s.activity.mu.Unlock()
	s.activity.state = idleStates[status]
	s.showCommon(now)
}

func (s *Session) showCommon(now time.Time) {
	a := &s.activity
	a.role, a.application, a.transactionStart, a.stateChange = s.role, s.settings.Text(settings.ApplicationName), s.tx.started, now
}

// A peer is a session as the running statement may see it.
type peer struct {
	conn *pgwire.Conn
	status
	// hidden is set for another role's session, unless the reader is an administrator. Only its role and name then show.
	hidden bool
}

func (x *execution) peerOf(s *Session) *peer {
	s.activity.mu.Lock()
	defer s.activity.mu.Unlock()
	p := &peer{conn: s.conn, status: s.activity.status}
	if reader := x.session.role; !reader.Admin && reader.ID != p.role.ID {
		p.hidden, p.status = true, status{role: p.role, application: p.application, query: "<insufficient privilege>"}
	}
	return p
}

func (x *execution) peers() (peers []*peer) {
	h := x.session.handler
	h.mu.Lock()
	sessions := slices.Collect(maps.Values(h.sessions))
	h.mu.Unlock()
	for _, s := range sessions {
		peers = append(peers, x.peerOf(s))
	}
	slices.SortFunc(peers, func(a, b *peer) int { return cmp.Compare(a.conn.ID(), b.conn.ID()) })
	return peers
}

// sessionWithID returns nil if there is none.
func (h *Handler) sessionWithID(id int64) *Session {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.sessions[uint32(id)]
}

// signal does something to another session, if it exists and the role may, and reports whether it did.
func (x *execution) signal(id int64, verb string, send func(*pgwire.Conn)) (bool, error) {
	target := x.session.handler.sessionWithID(id)
	if target == nil {
		x.session.tell(sqlerr.New(sqlerr.Warning, "PID %d is not a PostgreSQL backend process", id))
		return false, nil
	}
	if x.peerOf(target).hidden {
		return false, sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied to %s another role's session", verb).
			WithHint("Connect as that role, or as an administrator.")
	}
	send(target.conn)
	return true, x.env.Stopped()
}
