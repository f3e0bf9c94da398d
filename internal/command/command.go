// Package command parses Plumbline's own statements, which PostgreSQL's grammar does not know. Each feature declares
// the Syntax of its statements; a session asks the Grammar first, and gives the engine what it does not recognise.
package command

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A Syntax declares the statements that start in one way.
type Syntax struct {
	// Prefix is the leading keywords: "CREATE SOURCE". After CREATE, OR REPLACE may stand in the statement.
	Prefix string
	// Marker, if set, is keywords that must also occur later. It tells a statement from PostgreSQL's with that prefix.
	Marker string
	// Usage and Doc are for the reference. Usage is also the hint of a syntax error.
	Usage, Doc string
	// Confidential statements may hold a secret, so their text is shown nowhere.
	Confidential bool
	// Parse reads what follows the prefix. It consults no state: a prepared statement is parsed once, and run often.
	Parse func(*Parser) *Statement
}

// A Statement is ready to run. It has either Run or Query.
type Statement struct {
	// Tag is the command tag, by default the prefix.
	Tag string
	// Run commits what it changes before it returns. Unless the statement is an Observation, it needs an administrator,
	// and is refused inside a transaction block.
	Run func(*Context) error
	// An Observation changes no declaration, so it runs anywhere and for any role.
	Observation bool

	// Query is SQL whose rows are the answer. It names relations with their schemas, and reads them as the caller.
	Query string
	// Args, if set, returns the Query's parameters, which are all text.
	Args func(*Context) ([]string, error)
}

// Update returns a Statement that is one catalog transaction.
func Update(change func(*Context, *catalog.Txn) error) *Statement {
	return &Statement{Run: func(c *Context) error {
		return c.Catalog.Update(func(tx *catalog.Txn) error { return change(c, tx) })
	}}
}

// Context is one run of a Statement. It ends when the client cancels or leaves.
type Context struct {
	context.Context
	Catalog *catalog.Catalog
	// Snapshot is what a Query will read. Run reads the latest state instead, from Catalog.
	Snapshot *catalog.Snapshot
	Role     string
	// Offline is set while --init runs. A statement then contacts no upstream, as if it had VALIDATE = false, so that
	// the server starts whether or not they are up.
	Offline bool
	// Notice sends a message: a WARNING if its code is sqlerr.Warning, else a NOTICE. It is called inside catalog
	// transactions, so it only queues the message.
	Notice func(*sqlerr.Error)
}

// Noticef sends a NOTICE.
func (c *Context) Noticef(format string, args ...any) {
	c.Notice(sqlerr.New(sqlerr.SuccessfulCompletion, format, args...))
}

// A Grammar is a server's own statements. It is immutable.
type Grammar struct {
	syntaxes []Syntax
	verbs    []string
}

// NewGrammar combines the features' statements. Where two prefixes fit a statement, the longer wins, and then the
// one with a marker.
func NewGrammar(syntaxes []Syntax) *Grammar {
	g := &Grammar{syntaxes: slices.Clone(syntaxes)}
	slices.SortStableFunc(g.syntaxes, func(a, b Syntax) int {
		return cmp.Or(len(b.Prefix)-len(a.Prefix), len(b.Marker)-len(a.Marker))
	})
	for _, s := range syntaxes {
		if verb, _, _ := strings.Cut(s.Prefix, " "); !slices.Contains(g.verbs, verb) {
			g.verbs = append(g.verbs, verb)
		}
	}
	return g
}

// Syntaxes returns every declaration.
func (g *Grammar) Syntaxes() []Syntax { return g.syntaxes }

// Parse reads one statement, without its semicolon. It returns nil, nil if the statement is not Plumbline's own.
func (g *Grammar) Parse(text string) (*Statement, error) {
	syntax, p := g.match(text)
	if syntax == nil {
		return nil, nil
	}
	statement := syntax.Parse(p)
	switch p.expectEnd(); {
	case p.err == nil:
	case p.err.Code == sqlerr.SyntaxError && p.err.Hint == "":
		return nil, p.err.WithHint("%s", syntax.Usage)
	default:
		return nil, p.err
	}
	if statement.Tag == "" {
		statement.Tag = syntax.Prefix
	}
	return statement, nil
}

// Display returns what may be shown of one statement: its text, or only its prefix if it may hold a secret.
func (g *Grammar) Display(text string) string {
	if syntax, _ := g.match(text); syntax != nil && syntax.Confidential {
		return syntax.Prefix + " <redacted>"
	}
	return text
}

func (g *Grammar) match(text string) (*Syntax, *Parser) {
	start := Parser{scanner: lex.Scanner{Text: text}}
	if start.advance(); !slices.ContainsFunc(g.verbs, start.token.Is) {
		return nil, nil
	}
	for i := range g.syntaxes {
		if p := start; p.acceptPrefix(g.syntaxes[i].Prefix) && p.contains(g.syntaxes[i].Marker) {
			return &g.syntaxes[i], &p
		}
	}
	return nil, nil
}
