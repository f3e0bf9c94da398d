package objects

import (
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
)

// Syntax returns the statements that every class has.
func (g Registry) Syntax() (syntaxes []command.Syntax) {
	for _, c := range g {
		noun, plural, list := c.names()
		keyword := strings.ToUpper(noun)
		syntaxes = append(syntaxes,
			command.Syntax{
				Prefix: "DROP " + keyword,
				Usage:  "DROP " + keyword + " [IF EXISTS] name [, ...] [CASCADE | RESTRICT]",
				Doc:    "Drops a " + noun + ". CASCADE drops what depends on it too.",
				Parse:  func(p *command.Parser) *command.Statement { return g.parseDrop(p, c) },
			},
			command.Syntax{
				Prefix: "ALTER " + keyword, Marker: "RENAME TO",
				Usage: "ALTER " + keyword + " [IF EXISTS] name RENAME TO new_name",
				Doc:   "Renames a " + noun + ", which keeps its id.",
				Parse: func(p *command.Parser) *command.Statement { return parseRename(p, c) },
			},
			command.Syntax{
				Prefix: "SHOW CREATE " + keyword,
				Usage:  "SHOW CREATE " + keyword + " name",
				Doc:    "Shows the statement that would create the " + noun + " as it is now.",
				Parse:  func(p *command.Parser) *command.Statement { return parseShowCreate(p, c) },
			},
			ShowList(plural, list))
	}
	return syntaxes
}

// ShowList declares SHOW plural, which lists a query's rows in the order of their column called name.
func ShowList(plural, query string) command.Syntax {
	return command.Syntax{
		Prefix: "SHOW " + plural,
		Usage:  "SHOW " + plural + " [LIKE 'pattern']",
		Doc:    "Lists " + strings.ToLower(plural) + ".",
		Parse: func(p *command.Parser) *command.Statement {
			pattern := "%"
			if p.Accept("LIKE") {
				pattern = p.Text()
			}
			return &command.Statement{
				Query: "SELECT * FROM (" + query + ") AS listed WHERE name LIKE $1 ORDER BY name",
				Args:  func(*command.Context) ([]string, error) { return []string{pattern}, nil },
			}
		},
	}
}

// ShowCreate returns a SHOW CREATE statement, whose text definition gives.
func ShowCreate(name string, definition func(*catalog.Snapshot) (string, error)) *command.Statement {
	return &command.Statement{
		Query: "SELECT $1::text AS name, $2::text AS create_sql",
		Args: func(c *command.Context) ([]string, error) {
			sql, err := definition(c.Snapshot)
			return []string{name, sql}, err
		},
	}
}

func parseShowCreate(p *command.Parser, class Class) *command.Statement {
	name := p.Name()
	return ShowCreate(name, func(s *catalog.Snapshot) (string, error) {
		header := class.find(s, name)
		if header == nil {
			noun, _, _ := class.names()
			return "", Missing(noun, name)
		}
		return class.createSQL(s, header.ID), nil
	})
}

// Absent is the outcome of a statement whose object does not exist: a notice with IF EXISTS, else an error.
func Absent(c *command.Context, ifExists bool, noun, name string) error {
	if !ifExists {
		return Missing(noun, name)
	}
	c.Noticef(`%s "%s" does not exist, skipping`, noun, name)
	return nil
}

// Cascade reads the last, optional word of a DROP.
func Cascade(p *command.Parser) bool { return !p.Accept("RESTRICT") && p.Accept("CASCADE") }

func parseRename(p *command.Parser, class Class) *command.Statement {
	noun, _, _ := class.names()
	ifExists, name := p.Accept("IF EXISTS"), p.Name()
	p.Expect("RENAME TO")
	newName := p.Name()
	return command.Update(func(c *command.Context, tx *catalog.Txn) error {
		header := class.find(tx, name)
		if header == nil {
			return Absent(c, ifExists, noun, name)
		}
		if class.find(tx, newName) != nil {
			return Taken(noun, newName)
		}
		return class.rename(tx, header.ID, newName)
	})
}

func (g Registry) parseDrop(p *command.Parser, class Class) *command.Statement {
	noun, _, _ := class.names()
	ifExists := p.Accept("IF EXISTS")
	var names []string
	p.Commas(func() { names = append(names, p.Name()) })
	cascade := Cascade(p)
	return command.Update(func(c *command.Context, tx *catalog.Txn) error {
		for _, name := range names {
			var err error
			if header := class.find(tx.Before(), name); header != nil {
				err = g.drop(c, tx, object{class, header}, cascade)
			} else {
				err = Absent(c, ifExists, noun, name)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (g Registry) drop(c *command.Context, tx *catalog.Txn, o object, cascade bool) error {
	if o.class.header(tx, o.ID) == nil { // named twice, or reached by two paths
		return nil
	}
	dependents := g.dependents(tx, o.ID)
	if len(dependents) > 0 && !cascade {
		return stillUsed(o, dependents)
	}
	for _, dependent := range dependents {
		if dependent.class.header(tx, dependent.ID) != nil {
			c.Noticef("drop cascades to %s", dependent)
		}
		if err := g.drop(c, tx, dependent, true); err != nil {
			return err
		}
	}
	return o.class.drop(tx, o.ID)
}
