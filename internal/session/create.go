package session

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/namespace"
	"github.com/plumbline-db/plumbline/internal/session/temp"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/views"
)

// definition analyses the statements that create, drop and maintain relations.
func (a *analysis) definition() (*routine, error) {
	st := a.statement
	switch node := a.tree.Node.(type) {
	case *pg.Node_CreateStmt:
		return writing("CREATE TABLE", func(x *execution) error { return x.createTable(st, node.CreateStmt) }), nil
	case *pg.Node_CreateTableAsStmt:
		return a.createTableAs(node.CreateTableAsStmt)
	case *pg.Node_IndexStmt:
		return writing("CREATE INDEX", func(x *execution) error { return x.createIndex(node.IndexStmt) }), nil
	case *pg.Node_ViewStmt:
		return writing("CREATE VIEW", func(x *execution) error { return x.createView(st, node.ViewStmt) }), nil
	case *pg.Node_TruncateStmt:
		return writing("TRUNCATE TABLE", func(x *execution) error { return x.truncate(node.TruncateStmt.Relations) }), nil
	case *pg.Node_VacuumStmt:
		return maintenance(node.VacuumStmt), nil
	case *pg.Node_DropStmt:
		if r := dropStatement(node.DropStmt); r != nil {
			return r, nil
		}
	}
	return nil, a.unsupported()
}

// writing returns the routine of a statement that a read-only transaction refuses.
func writing(tag string, run func(*execution) error) *routine {
	return action(tag, func(x *execution) error {
		if x.session.readOnly {
			return errReadOnly(tag)
		}
		return run(x)
	})
}

// creationSchema returns the schema in which a new relation belongs.
func (x *execution) creationSchema(name *pg.RangeVar) (string, error) {
	schema := namespace.Canonical(name.Schemaname)
	if err := plan.CheckDatabase(name.Catalogname, name.Schemaname, name.Relname); err != nil {
		return "", sqlerr.From(err).At(int(name.Location))
	}
	switch path := x.names.SearchPath(false); {
	case schema != "" && !x.names.HasSchema(schema):
		return "", sqlerr.New(sqlerr.InvalidSchemaName, `schema "%s" does not exist`, schema).At(int(name.Location))
	case name.Relpersistence == "t" && schema != "" && schema != temp.Schema:
		return "", errNotTemporarySchema(name)
	case name.Relpersistence == "t":
		return temp.Schema, nil
	case schema != "":
		return schema, nil
	case len(path) == 0:
		return "", sqlerr.New(sqlerr.InvalidSchemaName, "no schema has been selected to create in").At(int(name.Location))
	default:
		return path[0], nil
	}
}

func errNotTemporarySchema(name *pg.RangeVar) error {
	return sqlerr.New(sqlerr.InvalidTableDefinition, "cannot create temporary relation in non-temporary schema").At(int(name.Location))
}

// admitTable reports whether a CREATE TABLE is to go ahead.
func (x *execution) admitTable(name *pg.RangeVar, ifNotExists bool) (bool, error) {
	schema, err := x.creationSchema(name)
	if err == nil && schema != temp.Schema {
		err = sqlerr.Unsupported("a permanent table").
			WithDetail("Plumbline keeps views, but no rows of yours beyond a session.").
			WithHint("Use CREATE TEMPORARY TABLE, or SET search_path = pg_temp to make every new table temporary.")
	}
	return err == nil && !x.skips(name.Relname, ifNotExists), err
}

// skips reports, and tells the client, that IF NOT EXISTS has found a temporary object of that name.
func (x *execution) skips(name string, ifNotExists bool) bool {
	skip := ifNotExists && x.session.temporary.Has(name)
	if skip {
		x.session.tell(sqlerr.New(sqlerr.DuplicateTable, `relation "%s" already exists, skipping`, name))
	}
	return skip
}

func (x *execution) createTable(st *statement, node *pg.CreateStmt) error {
	if proceed, err := x.admitTable(node.Relation, node.IfNotExists); !proceed {
		return err
	}
	s := x.session
	return s.setTemporary(s.space.DefineTable(s.temporary, node, st.text, x.bindOptions()))
}

func (a *analysis) createTableAs(node *pg.CreateTableAsStmt) (*routine, error) {
	if node.Objtype != pg.ObjectType_OBJECT_TABLE {
		return nil, sqlerr.Unsupported("a materialized view").WithHint("Use CREATE VIEW: the rows that it reads are already in memory.")
	}
	inner, err := a.queryStatement(node.Query)
	if err != nil {
		return nil, err
	}
	if inner.query == nil || inner.query.bound.Change != nil {
		return nil, sqlerr.New(sqlerr.WrongObjectType, "prepared statement is not a SELECT")
	}
	if len(node.Into.ColNames) > len(inner.columns) {
		return nil, sqlerr.New(sqlerr.SyntaxError, "too many column names were specified")
	}
	r := writing("CREATE TABLE AS", func(x *execution) error { return x.fillTable(node, inner) })
	r.transient = inner.transient
	return r, nil
}

func (x *execution) fillTable(node *pg.CreateTableAsStmt, query *routine) error {
	s, into := x.session, node.Into
	if proceed, err := x.admitTable(into.Rel, node.IfNotExists); !proceed {
		return err
	}
	columns, err := views.StoredColumns(query.columns, into.ColNames)
	if err != nil {
		return err
	}
	created, err := s.space.CreateTable(s.temporary, into.Rel.Relname, columns, into.OnCommit)
	if err != nil || into.SkipData {
		return s.setTemporary(created, err)
	}
	edit := s.space.Edit(&x.env, created, into.Rel.Relname)
	if err := query.run(x, edit.Insert); err != nil {
		return err
	}
	x.tag = query.completion(x, edit.Inserted())
	return s.setTemporary(edit.Finish())
}

func (x *execution) createIndex(node *pg.IndexStmt) error {
	if _, err := x.temporaryTable(node.Relation); err != nil || x.skips(node.Idxname, node.IfNotExists) {
		return err
	}
	s := x.session
	return s.setTemporary(s.space.CreateIndex(&x.env, s.temporary, node))
}

func (x *execution) createView(st *statement, node *pg.ViewStmt) error {
	s, name := x.session, node.View.Relname
	schema, err := x.creationSchema(node.View)
	if err != nil {
		return err
	}
	definition, err := views.Define(node, st.text, x.bindOptions())
	if err != nil {
		return err
	}
	if schema != temp.Schema && slices.ContainsFunc(definition.References, func(r views.Reference) bool { return r.Schema == temp.Schema }) {
		if node.View.Schemaname != "" {
			return errNotTemporarySchema(node.View)
		}
		x.Notice(`view "` + name + `" will be a temporary view`)
		schema = temp.Schema
	}
	switch {
	case schema == views.Schema:
		return x.createDurableView(st, node)
	case schema != temp.Schema:
		return sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied for schema %s", schema).
			WithHint("Views are kept in the schema %s.", views.Schema)
	case x.skips(name, st.ifNotExists):
		return nil
	}
	return s.setTemporary(s.space.CreateView(s.temporary, name, definition, node.Replace, currentNames{s}))
}

// createDurableView binds the query again as the only writer, so that no view it reads can be dropped meanwhile.
func (x *execution) createDurableView(st *statement, node *pg.ViewStmt) error {
	mode := command.CreateNew
	if node.Replace {
		mode = command.OrReplace
	} else if st.ifNotExists {
		mode = command.IfNotExists
	}
	return x.declare("CREATE VIEW", command.Update(func(c *command.Context, tx *catalog.Txn) error {
		x.names = x.session.namesAt(tx.Before())
		definition, err := views.Define(node, st.text, x.bindOptions())
		if err != nil {
			return err
		}
		return views.Create(c, tx, mode, node.View.Relname, definition)
	}).Run)
}

// currentNames resolves a temporary view's references at the time when it is read.
type currentNames struct{ *Session }

func (s currentNames) Table(schema, name string) (*plan.Table, error) {
	names := s.namesAt(cmp.Or(s.tx.snapshot, s.handler.config.Catalog.Snapshot()))
	return names.Table(schema, name)
}
