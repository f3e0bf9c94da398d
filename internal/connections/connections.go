// Package connections keeps how to reach each upstream, and resolves that, secrets included, for those who dial.
package connections

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/secrets"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

// A Connection is the durable record. Its options name secrets by id.
type Connection struct {
	objects.Header
	Kind    string          `json:"kind"`
	Options command.Options `json:"options"`
}

// Kind holds the connections.
var Kind = objects.NewKind[Connection]("connection", "connections")

// Watched are the collections that Resolve reads.
var Watched = []catalog.Declared{Kind, secrets.Kind}

// validationTimeout bounds a login to a host that does not answer.
const validationTimeout = 10 * time.Second

// A Service knows the kinds of connection that a server has. It is safe for concurrent use.
type Service struct {
	vault      *secrets.Vault
	connectors map[string]sources.Connector
}

// NewService fails if two connectors have one kind.
func NewService(vault *secrets.Vault, connectors []sources.Connector) (*Service, error) {
	s := &Service{vault, map[string]sources.Connector{}}
	for _, connector := range connectors {
		if _, taken := s.connectors[connector.Kind]; taken {
			return nil, fmt.Errorf("two connectors have the kind %s", connector.Kind)
		}
		s.connectors[connector.Kind] = connector
	}
	return s, nil
}

// Module returns the statements and the relation of connections.
func (s *Service) Module() module.Module {
	return module.Module{
		Collections: []catalog.Declared{Kind},
		Classes: []objects.Class{Kind.Class(objects.Behavior[Connection]{
			Plural: "CONNECTIONS", List: "SELECT name, type FROM mz_catalog.mz_connections", CreateSQL: s.createSQL,
		})},
		Syntax:    s.syntax(),
		Relations: []*plan.Table{s.table()},
	}
}

// Named returns the connection with that name, which must be of that kind.
func (s *Service) Named(r catalog.Reader, name, kind string) (*Connection, error) {
	c, err := Kind.Named(r, name)
	if err == nil && c.Kind != kind {
		return nil, sqlerr.New(sqlerr.WrongObjectType, `connection "%s" is to %s, and one to %s is needed`, name, c.Kind, kind)
	}
	return c, err
}

// Resolve returns the connection with that id, ready to dial.
func (s *Service) Resolve(r catalog.Reader, id string) (sources.Connection, error) {
	c := Kind.Get(r, id)
	if c == nil {
		return sources.Connection{}, sqlerr.New(sqlerr.UndefinedObject, "connection %s was dropped", id)
	}
	return s.resolve(r, c)
}

func (s *Service) resolve(r catalog.Reader, c *Connection) (sources.Connection, error) {
	connector, err := s.connector(c)
	if err != nil {
		return sources.Connection{}, err
	}
	values := c.Options.Values(connector.Options)
	for name, value := range c.Options {
		if value.Secret == "" {
			continue
		}
		text, err := s.vault.Reveal(secrets.Kind.Get(r, value.Secret))
		if err != nil {
			return sources.Connection{}, err
		}
		values[name] = []string{text}
	}
	return sources.Connection{ID: c.ID, Revision: s.revision(values), Kind: c.Kind, Options: values}, nil
}

func (s *Service) connector(c *Connection) (sources.Connector, error) {
	connector, known := s.connectors[c.Kind]
	if !known {
		return connector, sqlerr.New(sqlerr.FeatureNotSupported, `connection "%s" is to %s, which this build lacks`, c.Name, c.Kind)
	}
	return connector, nil
}

func (s *Service) revision(values sources.Values) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(&text, "%q%q", name, values[name])
	}
	return hex.EncodeToString(s.vault.Digest(text.String())[:16])
}

// check rejects a connection that cannot be right, and with dial also one that cannot log in.
func (s *Service) check(ctx context.Context, r catalog.Reader, c *Connection, dial bool) error {
	resolved, err := s.resolve(r, c)
	if err != nil {
		return err
	}
	connector := s.connectors[c.Kind]
	if err := c.Options.Complete(connector.Options); err != nil {
		return err
	}
	if connector.Check != nil {
		if err := connector.Check(resolved); err != nil {
			return withCode(err, sqlerr.InvalidParameterValue)
		}
	}
	if !dial || connector.Validate == nil {
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, validationTimeout)
	defer cancel()
	switch err := connector.Validate(limited, resolved); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case limited.Err() != nil:
		return sqlerr.New(sqlerr.UnableToConnect, `connection "%s" gave no answer within %s`, c.Name, validationTimeout).
			WithDetail("%v", err).WithHint("Check the host, the port and any firewall between.")
	default:
		return withCode(err, sqlerr.UnableToConnect)
	}
}

// withCode gives a SQLSTATE to a connector's error that has none.
func withCode(err error, code sqlerr.Code) error {
	if coded := (*sqlerr.Error)(nil); errors.As(err, &coded) {
		return err
	}
	return sqlerr.New(code, "%v", err)
}

func (s *Service) createSQL(r catalog.Reader, c *Connection) string {
	options := c.Options.SQL(s.connectors[c.Kind].Options, func(id string) string { return secrets.Kind.NameOf(r, id) })
	return fmt.Sprintf("CREATE CONNECTION %s TO %s (%s)", lex.QuoteName(c.Name), c.Kind, options)
}
