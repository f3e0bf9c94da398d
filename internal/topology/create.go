package topology

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/connections"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/sql/calendar"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/topology/ledger"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	intervalOption = "REFRESH INTERVAL"
	timeoutOption  = "TIMEOUT"
	validateOption = "VALIDATE"

	defaultInterval   = 10 * time.Second
	minInterval       = 100 * time.Millisecond
	connectionTimeout = time.Minute
	fileTimeout       = 10 * time.Minute
)

var withOptions = []sources.Option{{Name: intervalOption}, {Name: timeoutOption}, {Name: validateOption, Type: sources.Boolean}}

// duration returns 0 for an option that is not given, or is not a length of time.
func duration(with command.Options, name string) time.Duration {
	if len(with[name].Values) == 0 {
		return 0
	}
	d, _ := calendar.ParseDuration(with[name].Values[0])
	return d
}

func (s *service) topologySyntax() []command.Syntax {
	return []command.Syntax{
		{
			Prefix: "CREATE TOPOLOGY", Parse: s.parseCreate,
			Usage: "CREATE [OR REPLACE] TOPOLOGY [IF NOT EXISTS] name FROM {FILE 'path' | kind CONNECTION connection} [(option [=] value [, ...])] " +
				"[WITH (REFRESH INTERVAL = '10s', TIMEOUT = '1m', VALIDATE = false)]",
			Doc: "Starts to observe a system, and makes its first report before it answers. With VALIDATE = false it answers at once.",
		},
		{
			Prefix: "REFRESH TOPOLOGY", Parse: s.parseRefresh,
			Usage: "REFRESH TOPOLOGY name",
			Doc:   "Returns when a fresh report is visible. It fails, and the last report stays, if the system could not be observed.",
		},
	}
}

func (s *service) parseRefresh(p *command.Parser) *command.Statement {
	name := p.Name()
	return &command.Statement{Observation: true, Run: func(c *command.Context) error {
		t, err := ledger.Topologies.Named(c.Catalog.Snapshot(), name)
		if err != nil {
			return err
		}
		if c.Offline && t.ConnectionID != "" {
			c.Noticef("topology %q will be observed once the server has started", name)
			return nil
		}
		if err := s.observer(c.Catalog, t.ID).refresh(c); err != nil {
			return couldNotObserve(name, err)
		}
		return nil
	}}
}

// A creation is a parsed CREATE TOPOLOGY.
type creation struct {
	*service
	mode       command.CreateMode
	kind       conformance.Kind
	definition ledger.Topology
	connection string
	validate   bool
}

func (s *service) parseCreate(p *command.Parser) *command.Statement {
	cr := creation{service: s, mode: p.CreateMode(), validate: true}
	t := &cr.definition
	t.Name = p.Name()
	p.Expect("FROM")
	var names []string
	for _, kind := range s.Kinds {
		names = append(names, kind.Name)
	}
	slices.SortStableFunc(names, func(a, b string) int { return strings.Count(b, " ") - strings.Count(a, " ") })
	t.Kind = p.OneOf(names...)
	cr.kind, _ = s.kind(t.Kind) // the parser has failed if there is none
	if offset := p.Offset(); cr.kind.Connector != "" {
		p.Expect("CONNECTION")
		cr.connection = p.Name()
	} else if t.Path = p.Text(); t.Path == "" {
		p.FailAt(offset, sqlerr.New(sqlerr.InvalidParameterValue, "the file's name is empty"))
	}
	if p.At("(") {
		t.Options = p.Options(cr.kind.Options)
	}
	if offset := p.Offset(); p.Accept("WITH") {
		t.With = p.Options(withOptions)
		cr.validate = t.With.Values(withOptions).Get(validateOption) != "false"
		delete(t.With, validateOption)
		for _, name := range []string{intervalOption, timeoutOption} {
			if _, given := t.With[name]; given && duration(t.With, name) < minInterval {
				p.FailAt(offset, sqlerr.New(sqlerr.InvalidParameterValue, "%s must be a length of time of at least %s, such as '30s'", name, minInterval))
			}
		}
	}
	return &command.Statement{Run: cr.run}
}

func (cr creation) run(c *command.Context) error {
	for {
		if err := cr.attempt(c); !errors.Is(err, errRedefined) {
			return err
		}
	}
}

func (cr creation) attempt(c *command.Context) error {
	snapshot := c.Catalog.Snapshot()
	t, err := cr.resolve(snapshot)
	if err != nil {
		return err
	}
	old, proceed, err := ledger.Topologies.Admit(c, snapshot, cr.mode, t.Name, t.SameDefinition)
	if !proceed {
		return err
	}
	if !cr.validate || c.Offline {
		return cr.store(c, t, old, nil, nil)
	}
	var state ledger.State
	if old != nil && old.SameSystem(t) {
		state = ledger.StateOf(snapshot, old.ID)
	}
	before, startedAt := cr.stamp(snapshot, t), time.Now()
	sys, err := cr.observe(c, snapshot, t, state.KnownStores())
	if err != nil {
		return couldNotObserve(t.Name, err)
	}
	return cr.store(c, t, old, sys, func() { cr.observer(c.Catalog, t.ID).schedule(before, startedAt) })
}

// resolve returns the definition to store.
func (cr creation) resolve(r catalog.Reader) (*ledger.Topology, error) {
	t := cr.definition
	if err := t.Options.Complete(cr.kind.Options); err != nil {
		return nil, err
	}
	if cr.kind.Check != nil {
		if err := cr.kind.Check(t.Options.Values(cr.kind.Options)); err != nil {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "%v", err)
		}
	}
	if cr.kind.Connector != "" {
		connection, err := cr.Connections.Named(r, cr.connection, cr.kind.Connector)
		if err != nil {
			return nil, err
		}
		t.ConnectionID, t.Uses = connection.ID, []string{connection.ID}
	}
	return &t, nil
}

// store commits t in the place of old, which may be nil. If there is a system, its report goes into the same commit, and
// scheduled is called before that can be seen.
func (cr creation) store(c *command.Context, t, old *ledger.Topology, sys *observed.System, scheduled func()) error {
	commit := func(id string) (err error) {
		var draft *ledger.Draft
		if sys != nil {
			if draft, err = draftOf(c.Catalog.Snapshot(), id, sys); err != nil {
				return err
			}
		}
		return c.Catalog.Update(func(tx *catalog.Txn) error {
			if ledger.Topologies.Find(tx, t.Name) != old {
				return errRedefined
			}
			ledger.Topologies.Store(tx, t, old)
			if old != nil && !old.SameSystem(t) {
				ledger.Disown(tx, t.ID)
			}
			if draft != nil {
				ledger.Succeeded(tx, t.ID, sys, ledger.Now())
				draft.Publish(tx, t)
				scheduled()
			}
			return nil
		})
	}
	if old == nil {
		return commit("")
	}
	return cr.observer(c.Catalog, old.ID).exclusively(c, func() error { return commit(old.ID) })
}

func (s *service) createSQL(r catalog.Reader, t *ledger.Topology) string {
	sql := "CREATE TOPOLOGY " + lex.QuoteName(t.Name) + " FROM " + t.Kind
	if t.ConnectionID != "" {
		sql += " CONNECTION " + lex.QuoteName(connections.Kind.NameOf(r, t.ConnectionID))
	} else {
		sql += " " + lex.QuoteString(t.Path)
	}
	kind, _ := s.kind(t.Kind) // without its kind the options cannot be spelled
	if options := t.Options.SQL(kind.Options, nil); options != "" {
		sql += " (" + options + ")"
	}
	if with := t.With.SQL(withOptions, nil); with != "" {
		sql += " WITH (" + with + ")"
	}
	return sql
}
