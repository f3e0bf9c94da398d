package drift

import (
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

// A subject is the source that an ALTER SOURCE names.
type subject struct {
	name     string
	ifExists bool
}

// find returns nil, and perhaps no error, if there is no such source.
func (s subject) find(c *command.Context, r catalog.Reader) (*ledger.Source, error) {
	if source := ledger.Sources.Find(r, s.name); source != nil {
		return source, nil
	}
	return nil, objects.Absent(c, s.ifExists, "source", s.name)
}

func (f *feature) parseAlter(p *command.Parser) *command.Statement {
	s := subject{ifExists: p.Accept("IF EXISTS"), name: p.Name()}
	switch action := p.OneOf("CHECK SCHEMA", "ACCEPT SCHEMA", "SET CLUSTER", "SET", "RESET", "ADD", "DROP"); action {
	case "CHECK SCHEMA":
		return f.checkSchema(s)
	case "ACCEPT SCHEMA":
		return parseAccept(p, s)
	case "SET CLUSTER":
		cluster := p.Name()
		return f.alter(s, func(_ *command.Context, r catalog.Reader, e *edit) (err error) {
			e.source.ClusterID, err = f.clusters.Named(r, cluster)
			return err
		})
	case "ADD":
		return f.parseAddSubsource(p, s)
	case "DROP":
		return f.parseDropSubsource(p, s)
	default:
		return f.parseSet(p, s, action == "RESET")
	}
}

func (f *feature) checkSchema(s subject) *command.Statement {
	return &command.Statement{Observation: true, Run: func(c *command.Context) error {
		source, err := s.find(c, c.Catalog.Snapshot())
		if source == nil {
			return err
		}
		if c.Offline {
			c.Noticef(`source "%s" will be checked once the server has started`, source.Name)
			return nil
		}
		return f.scheduler.Check(c, c.Catalog, source)
	}}
}

func parseAccept(p *command.Parser, s subject) *command.Statement {
	var asked ledger.Acceptance
	if p.Accept("FOR TABLES") {
		p.Expect("(")
		p.Commas(func() { asked.Tables = append(asked.Tables, parseTableName(p)) })
		p.Expect(")")
	}
	if p.Accept("AS OF") {
		asked.Fingerprint = new(p.Text())
	}
	return command.Update(func(c *command.Context, tx *catalog.Txn) error {
		source, err := s.find(c, tx)
		if source == nil {
			return err
		}
		return ledger.Accept(tx, source, asked, c.Role)
	})
}

// alter returns a statement that lets change edit a copy of the source. change must not write to the copy's slices.
func (f *feature) alter(s subject, change func(*command.Context, catalog.Reader, *edit) error) *command.Statement {
	return &command.Statement{Run: func(c *command.Context) error {
		return f.define(c, func(r catalog.Reader) (*edit, error) {
			old, err := s.find(c, r)
			if old == nil {
				return nil, err
			}
			e := &edit{old: old, source: new(*old)}
			if err := change(c, r, e); err != nil {
				return nil, err
			}
			return e, nil
		})
	}}
}

func (f *feature) requireTables(source *ledger.Source) error {
	if adapter, known := f.upstreams.Adapters[source.Upstream.Kind]; known && !adapter.Tables {
		return noTables(adapter)
	}
	return nil
}

func (f *feature) parseSet(p *command.Parser, s subject, reset bool) *command.Statement {
	var given clauses
	if reset {
		given.parseReset(p)
	} else {
		given.parseSettings(p)
	}
	if p.Accept("WITH") {
		given.parseSettings(p)
	}
	return f.alter(s, func(_ *command.Context, _ catalog.Reader, e *edit) error {
		given.applyTo(e.source)
		if e.unvalidated = given.unvalidated; given.excludes() {
			return f.requireTables(e.source)
		}
		return nil
	})
}

func (f *feature) parseAddSubsource(p *command.Parser, s subject) *command.Statement {
	p.OneOf("SUBSOURCE", "TABLE")
	var tables []ledger.Alias
	p.Commas(func() { tables = append(tables, parseNamedTable(p)) })
	var given clauses
	if p.Accept("WITH") {
		given.parseSettings(p)
	}
	return f.alter(s, func(_ *command.Context, r catalog.Reader, e *edit) error {
		find := ledger.Views.Get(r, e.old.ID).Finder()
		for _, named := range tables {
			if table, _ := find(named.Table); table != nil && table.Baseline != nil && table.Name.Name == named.Table.Name {
				return sqlerr.New(sqlerr.DuplicateObject, `source "%s" already has table "%s"`, e.old.Name, table.Name)
			}
			e.adopt = append(e.adopt, named.Table)
		}
		addTables(e.source, tables)
		given.applyTo(e.source)
		e.unvalidated = given.unvalidated
		if given.excludeColumns != nil { // here the list adds to the source's
			old := e.old.Scope.ExcludeColumns
			e.source.Scope.ExcludeColumns = slices.Concat(old, without(*given.excludeColumns, old))
		}
		return f.requireTables(e.source)
	})
}

func (f *feature) parseDropSubsource(p *command.Parser, s subject) *command.Statement {
	p.OneOf("SUBSOURCE", "TABLE")
	ifExists := p.Accept("IF EXISTS")
	var names []sources.TableName
	p.Commas(func() { names = append(names, parseTableName(p)) })
	objects.Cascade(p) // nothing depends on a subsource
	return f.alter(s, func(c *command.Context, r catalog.Reader, e *edit) error {
		view := ledger.Views.Get(r, e.old.ID)
		find := view.Finder()
		for _, name := range names {
			table, err := find(name)
			switch {
			case err == nil:
				e.unwatch = append(e.unwatch, table.Name)
				removeTable(e.source, table.Name, view.Baseline().FoldsCase)
			case sqlerr.Is(err, sqlerr.UndefinedTable) && slices.Contains(e.source.Scope.Tables, name):
				removeTable(e.source, name, false) // named, but not there to be a subsource
			case sqlerr.Is(err, sqlerr.UndefinedTable) && ifExists:
				c.Noticef("%v, skipping", err)
			default:
				return err
			}
		}
		return f.requireTables(e.source)
	})
}

var patternEscapes = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`)

// removeTable takes a table out of a source's scope, by excluding it if the scope would still cover it.
func removeTable(source *ledger.Source, table sources.TableName, foldCase bool) {
	isTable := func(name sources.TableName) bool {
		return sources.Scope{Tables: []sources.TableName{name}}.Matcher(foldCase)(table)
	}
	scope := &source.Scope
	scope.Tables = slices.DeleteFunc(slices.Clone(scope.Tables), isTable)
	scope.ExcludeColumns = slices.DeleteFunc(slices.Clone(scope.ExcludeColumns), func(c sources.ColumnName) bool {
		return c.Table.Namespace != "" && isTable(c.Table)
	})
	source.Aliases = slices.DeleteFunc(slices.Clone(source.Aliases), func(a ledger.Alias) bool { return isTable(a.Table) })
	if scope.Matcher(foldCase)(table) {
		scope.ExcludeTables = with(scope.ExcludeTables, patternEscapes.Replace(table.String()))
	}
}
