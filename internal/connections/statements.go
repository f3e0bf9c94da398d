package connections

import (
	"maps"
	"reflect"
	"slices"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/secrets"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

// CREATE and ALTER are confidential because a password may be typed into them by mistake.
func (s *Service) syntax() []command.Syntax {
	return []command.Syntax{{
		Prefix: "CREATE CONNECTION", Confidential: true, Parse: s.parseCreate,
		Usage: "CREATE [OR REPLACE] CONNECTION [IF NOT EXISTS] name TO kind (option [=] value [, ...]) [WITH (VALIDATE = false)]",
		Doc:   "Stores how to reach an upstream, after logging in to it once.",
	}, {
		Prefix: "ALTER CONNECTION", Confidential: true, Parse: s.parseAlter,
		Usage: "ALTER CONNECTION [IF EXISTS] name {SET (option [=] value [, ...]) | RESET (option [, ...])} [, ...] [WITH (VALIDATE = false)]",
		Doc:   "Changes a connection's options. Its sources keep their baselines.",
	}, {
		Prefix: "VALIDATE CONNECTION", Parse: s.parseValidate,
		Usage: "VALIDATE CONNECTION name",
		Doc:   "Logs in to the upstream, and fails with the cause if it cannot.",
	}}
}

var withOptions = []sources.Option{{Name: "VALIDATE", Type: sources.Boolean}}

func parseWith(p *command.Parser) (validate bool) {
	return !p.Accept("WITH") || p.Options(withOptions).Values(withOptions).Get("VALIDATE") != "false"
}

func (s *Service) parseCreate(p *command.Parser) *command.Statement {
	mode, name := p.CreateMode(), p.Name()
	p.Expect("TO")
	kinds := slices.Sorted(maps.Keys(s.connectors))
	slices.Reverse(kinds) // so that "A B" is tried before "A"
	kind := p.OneOf(kinds...)
	options, validate := p.Options(s.connectors[kind].Options), parseWith(p)
	return &command.Statement{Run: func(c *command.Context) error {
		snapshot := c.Catalog.Snapshot()
		created := &Connection{Header: objects.Header{Name: name}, Kind: kind}
		if err := created.set(snapshot, options); err != nil {
			return err
		}
		_, proceed, err := created.admit(c, snapshot, mode)
		if !proceed {
			return err
		}
		if err := s.check(c, snapshot, created, validate && !c.Offline); err != nil {
			return err
		}
		return c.Catalog.Update(func(tx *catalog.Txn) error {
			old, proceed, err := created.admit(c, tx, mode)
			if proceed {
				Kind.Store(tx, created, old)
			}
			return err
		})
	}}
}

func (c *Connection) admit(run *command.Context, r catalog.Reader, mode command.CreateMode) (*Connection, bool, error) {
	old, proceed, err := Kind.Admit(run, r, mode, c.Name, c.sameAs)
	if proceed && old != nil && old.Kind != c.Kind {
		return nil, false, sqlerr.New(sqlerr.WrongObjectType, `connection "%s" is to %s, and cannot become one to %s`, c.Name, old.Kind, c.Kind).
			WithHint("Drop it first, or use another name.")
	}
	return old, proceed, err
}

func (c *Connection) sameAs(other *Connection) bool {
	return other != nil && c.Kind == other.Kind && reflect.DeepEqual(c.Options, other.Options)
}

// set lays options, whose secrets are named, over a copy of the connection's own.
func (c *Connection) set(r catalog.Reader, options command.Options, reset ...string) error {
	merged := command.Options{}
	maps.Copy(merged, c.Options)
	for _, name := range reset {
		delete(merged, name)
	}
	for name, value := range options {
		if value.Secret != "" {
			secret, err := secrets.Kind.Named(r, value.Secret)
			if err != nil {
				return err
			}
			value.Secret = secret.ID
		}
		merged[name] = value
	}
	c.Options, c.Uses = merged, nil
	for _, value := range merged {
		if value.Secret != "" && !slices.Contains(c.Uses, value.Secret) {
			c.Uses = append(c.Uses, value.Secret)
		}
	}
	slices.Sort(c.Uses)
	return nil
}

// An alteration is what ALTER CONNECTION asks for.
type alteration struct {
	set      command.Options
	reset    []string
	validate bool
}

func parseAlteration(p *command.Parser, declared []sources.Option) alteration {
	a := alteration{set: command.Options{}}
	p.Commas(func() {
		if p.OneOf("SET", "RESET", "DROP") == "SET" {
			maps.Copy(a.set, p.Options(declared))
		} else {
			p.List(func() { a.reset = append(a.reset, p.OptionName(declared).Name) })
		}
	})
	a.validate = parseWith(p)
	return a
}

// parseAlter leaves the options until the statement runs, when the connection's kind is known.
func (s *Service) parseAlter(p *command.Parser) *command.Statement {
	ifExists, name, rest := p.Accept("IF EXISTS"), p.Name(), p.Defer()
	return &command.Statement{Run: func(c *command.Context) error {
		snapshot := c.Catalog.Snapshot()
		old := Kind.Find(snapshot, name)
		if old == nil {
			return objects.Absent(c, ifExists, "connection", name)
		}
		connector, err := s.connector(old)
		if err != nil {
			return err
		}
		var a alteration
		if err := rest(func(p *command.Parser) { a = parseAlteration(p, connector.Options) }); err != nil {
			return err
		}
		return s.alter(c, snapshot, old, a)
	}}
}

func (s *Service) alter(c *command.Context, snapshot *catalog.Snapshot, old *Connection, a alteration) error {
	altered := *old
	if err := altered.set(snapshot, a.set, a.reset...); err != nil {
		return err
	}
	if err := s.check(c, snapshot, &altered, a.validate && !c.Offline); err != nil {
		return err
	}
	return c.Catalog.Update(func(tx *catalog.Txn) error {
		if Kind.Get(tx, old.ID) != old {
			return sqlerr.New(sqlerr.SerializationFailure, `connection "%s" was changed meanwhile`, old.Name).
				WithHint("Run the statement again.")
		}
		Kind.Put(tx, &altered)
		return nil
	})
}

func (s *Service) parseValidate(p *command.Parser) *command.Statement {
	name := p.Name()
	return &command.Statement{Run: func(c *command.Context) error {
		snapshot := c.Catalog.Snapshot()
		connection, err := Kind.Named(snapshot, name)
		if err != nil {
			return err
		}
		return s.check(c, snapshot, connection, true)
	}}
}
