// Package session gives meaning to what clients send: it is pgwire's handler, and drives the SQL engine and Plumbline's
// own statements.
//
// Text is parsed into a statement. Analysis turns that into a routine, which is kept for as long as names mean what they
// did. An execution is one run of a routine, on one snapshot and one memory budget, and a portal is an execution that can
// stop between rows. Everything that a transaction can change is immutable, so rolling back is an assignment.
package session

import (
	"cmp"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/namespace"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/session/notify"
	"github.com/plumbline-db/plumbline/internal/session/settings"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/views"
	"github.com/plumbline-db/plumbline/pgwire"
)

// Config is what sessions work on. The catalog must have been through roles.Bootstrap.
type Config struct {
	Catalog   *catalog.Catalog
	Relations *relation.Set
	Grammar   *command.Grammar
	Functions *fn.Registry
	Hub       *notify.Hub
	// Names reads and writes the reg* types for a statement. Without it they are numbers.
	Names func(*fn.Env) types.Names
	// Parameter, if set, gives SHOW and current_setting the values of the server's own parameters.
	Parameter func(r catalog.Reader, name string) (value string, found bool)
	// Version is Plumbline's own, and TLS says whether the server offers it.
	Version string
	TLS     bool
	Limits  Limits
}

// Limits bound what clients can make the server hold. A zero field takes its value from DefaultLimits.
type Limits struct {
	// Connections is only shown, as max_connections: pgwire enforces it.
	Connections int
	// StatementMemory also bounds a session's temporary tables together, and its prepared statements together.
	StatementMemory, TotalMemory, ValueSize int64
	// These count objects of one session. Cursors include portals, and TemporaryTables views.
	PreparedStatements, Cursors, TemporaryTables int
	// IdleInTransaction is the default of idle_in_transaction_session_timeout. A negative one is no limit.
	IdleInTransaction time.Duration
}

// DefaultLimits are the limits of a server that is given none.
var DefaultLimits = Limits{
	Connections:     1000,
	StatementMemory: 512 << 20, TotalMemory: 2 << 30, ValueSize: 64 << 20,
	PreparedStatements: 10000, Cursors: 1000, TemporaryTables: 1000,
	IdleInTransaction: time.Hour,
}

func (l Limits) withDefaults() Limits {
	d := DefaultLimits
	return Limits{
		Connections:        cmp.Or(l.Connections, d.Connections),
		StatementMemory:    cmp.Or(l.StatementMemory, d.StatementMemory),
		TotalMemory:        cmp.Or(l.TotalMemory, d.TotalMemory),
		ValueSize:          cmp.Or(l.ValueSize, d.ValueSize),
		PreparedStatements: cmp.Or(l.PreparedStatements, d.PreparedStatements),
		Cursors:            cmp.Or(l.Cursors, d.Cursors),
		TemporaryTables:    cmp.Or(l.TemporaryTables, d.TemporaryTables),
		IdleInTransaction:  cmp.Or(l.IdleInTransaction, d.IdleInTransaction),
	}
}

// A Handler opens sessions, and holds what they share. It implements pgwire.Handler.
type Handler struct {
	config   Config
	builtin  *namespace.Builtin
	views    views.Cache
	defaults *settings.Values
	pool     fn.Pool
	started  time.Time

	lastTransaction              atomic.Int64
	statements, failures, busyNS atomic.Int64

	mu       sync.Mutex
	sessions map[uint32]*Session
}

// NewHandler returns a Handler with no sessions.
func NewHandler(config Config) *Handler {
	config.Limits = config.Limits.withDefaults()
	config.Hub = cmp.Or(config.Hub, &notify.Hub{})
	idle := max(config.Limits.IdleInTransaction, 0).Milliseconds()
	return &Handler{
		config:  config,
		builtin: namespace.NewBuiltin(config.Relations),
		views:   views.Cache{Builtin: config.Relations},
		pool:    fn.Pool{Limit: config.Limits.TotalMemory},
		started: time.Now(),
		defaults: settings.Defaults().
			With(settings.MaxConnections, strconv.Itoa(config.Limits.Connections)).
			With(settings.IdleInTransactionTimeout, strconv.FormatInt(idle, 10)).
			With(settings.SSL, onOff(config.TLS)),
		sessions: map[uint32]*Session{},
	}
}

// Stats counts what clients have done since the server started.
type Stats struct {
	Sessions             int // open now
	Statements, Failures int64
	Busy                 time.Duration // spent answering
	Memory               int64         // bytes now counted against Limits.TotalMemory
}

// Stats returns the current counts.
func (h *Handler) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	return Stats{len(h.sessions), h.statements.Load(), h.failures.Load(), time.Duration(h.busyNS.Load()), h.pool.Used()}
}

// Credentials implements pgwire.Handler.
func (h *Handler) Credentials(c *pgwire.Conn) (pgwire.Credentials, error) {
	credentials, err := roles.Credentials(h.config.Catalog.Snapshot(), c.User(), c.RemoteAddr())
	return credentials, toWire(err)
}

// Open implements pgwire.Handler.
func (h *Handler) Open(c *pgwire.Conn) (pgwire.Session, error) {
	s, err := h.newSession(c.User())
	if err != nil {
		return nil, toWire(err)
	}
	if err := s.applyStartup(c); err != nil {
		return nil, toWire(err)
	}
	s.conn, s.notice = c, c.WriteNotice
	s.rows.init(c)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sessions[c.ID()] = s
	return s, nil
}

// applyStartup makes the client's start-up parameters the values that RESET goes back to.
func (s *Session) applyStartup(c *pgwire.Conn) error {
	var options, parameters []settings.Assignment
	var err error
	for name, text := range c.StartupParameters() {
		switch name {
		case "user":
		case "options":
			var bad error
			options, bad = settings.ParseOptions(text)
			err = errors.Join(err, bad)
		case "database":
			// Clients default to the user's name, which therefore stands for the one database too.
			if text != "" && text != plan.Database && text != c.User() {
				return sqlerr.New(sqlerr.InvalidCatalogName, `database "%s" does not exist`, text).
					WithHint("The only database is %s.", plan.Database)
			}
		case "replication":
			if text != "false" && text != "off" && text != "no" && text != "0" {
				return sqlerr.Unsupported("a replication connection")
			}
		default:
			parameters = append(parameters, settings.Assignment{Name: name, Text: text})
		}
	}
	for _, a := range append(options, parameters...) {
		err = errors.Join(err, s.setByName(a.Name, &a.Text, false))
	}
	s.initial = s.settings
	return err
}

func (h *Handler) newBudget() fn.Budget {
	return fn.Budget{Limit: h.config.Limits.StatementMemory, MaxValue: h.config.Limits.ValueSize, Pool: &h.pool}
}
