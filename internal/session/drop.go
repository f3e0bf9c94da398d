package session

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/namespace"
	"github.com/plumbline-db/plumbline/internal/session/temp"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/views"
)

func (x *execution) relationNamed(name *pg.RangeVar) (*plan.Table, error) {
	if err := plan.CheckDatabase(name.Catalogname, name.Schemaname, name.Relname); err != nil {
		return nil, err
	}
	if table := x.names.Find(name.Schemaname, name.Relname); table != nil {
		return table, nil
	}
	return nil, sqlerr.New(sqlerr.UndefinedTable, `relation "%s" does not exist`, strings.TrimPrefix(name.Schemaname+"."+name.Relname, "."))
}

func (x *execution) temporaryTable(name *pg.RangeVar) (*plan.Table, error) {
	table, err := x.relationNamed(name)
	switch {
	case err != nil:
		return nil, err
	case table.View != nil:
		return nil, errNotA("table", table)
	case !table.Writable:
		return nil, errBuiltIn(table)
	}
	return table, nil
}

func errNotA(kind string, table *plan.Table) *sqlerr.Error {
	return sqlerr.New(sqlerr.WrongObjectType, `"%s" is not a %s`, table.Name, kind)
}

func errBuiltIn(table *plan.Table) error {
	return sqlerr.New(sqlerr.InsufficientPrivilege, `permission denied: "%s" is a system catalog`, table.Name)
}

func kindOf(table *plan.Table) string {
	if table.View != nil {
		return "view"
	}
	return "table"
}

func (x *execution) truncate(names []*pg.Node) error {
	for _, name := range names {
		table, err := x.temporaryTable(name.GetRangeVar())
		if err != nil {
			return err
		}
		_ = x.session.setTemporary(x.session.temporary.Truncate(table.Name), nil)
	}
	return nil
}

// maintenance analyses VACUUM and ANALYZE. They find nothing to do: rows are counted as they change, and freed at once.
func maintenance(node *pg.VacuumStmt) *routine {
	tag := "ANALYZE"
	if node.IsVacuumcmd {
		tag = "VACUUM"
	}
	return action(tag, func(x *execution) (err error) {
		for i := 0; err == nil && i < len(node.Rels); i++ {
			_, err = x.relationNamed(node.Rels[i].GetVacuumRelation().Relation)
		}
		return err
	})
}

// dropStatement returns nil for a kind of object that does not exist here.
func dropStatement(node *pg.DropStmt) *routine {
	switch node.RemoveType {
	case pg.ObjectType_OBJECT_TABLE:
		return writing("DROP TABLE", func(x *execution) error { return x.dropRelations("table", node) })
	case pg.ObjectType_OBJECT_VIEW:
		return writing("DROP VIEW", func(x *execution) error { return x.dropRelations("view", node) })
	case pg.ObjectType_OBJECT_INDEX:
		return writing("DROP INDEX", func(x *execution) error { return x.dropIndexes(node) })
	}
	return nil
}

func droppedName(object *pg.Node) (schema, name string, err error) {
	var parts []string
	for _, part := range object.GetList().GetItems() {
		parts = append(parts, part.GetString_().GetSval())
	}
	schema, name, err = plan.SplitRelationName(parts...)
	return namespace.Canonical(schema), name, err
}

// absent is the outcome of dropping what does not exist.
func (x *execution) absent(node *pg.DropStmt, code sqlerr.Code, kind, name string) error {
	if !node.MissingOk {
		return sqlerr.New(code, `%s "%s" does not exist`, kind, name)
	}
	x.Notice(kind + ` "` + name + `" does not exist, skipping`)
	return nil
}

func (x *execution) dropRelations(kind string, node *pg.DropStmt) error {
	bySchema := map[string][]string{}
	for _, object := range node.Objects {
		schema, name, err := droppedName(object)
		if err != nil {
			return err
		}
		switch table := x.names.Find(schema, name); {
		case table == nil:
			if err := x.absent(node, sqlerr.UndefinedTable, kind, name); err != nil {
				return err
			}
		case kindOf(table) != kind:
			return errNotA(kind, table).WithHint("Use DROP %s to remove a %s.", strings.ToUpper(kindOf(table)), kindOf(table))
		case table.Schema != temp.Schema && table.Schema != views.Schema:
			return errBuiltIn(table)
		case !slices.Contains(bySchema[table.Schema], name):
			bySchema[table.Schema] = append(bySchema[table.Schema], name)
		}
	}
	s, cascade := x.session, node.Behavior == pg.DropBehavior_DROP_CASCADE
	if names := bySchema[temp.Schema]; len(names) > 0 {
		if err := s.setTemporary(s.temporary.Drop(kind, names, cascade, s.tell)); err != nil {
			return err
		}
	}
	if len(bySchema[views.Schema]) == 0 {
		return nil
	}
	return x.declare("DROP VIEW", command.Update(func(c *command.Context, tx *catalog.Txn) error {
		return views.Drop(c, tx, bySchema[views.Schema], cascade)
	}).Run)
}

func (x *execution) dropIndexes(node *pg.DropStmt) error {
	s := x.session
	for _, object := range node.Objects {
		schema, name, err := droppedName(object)
		switch {
		case err != nil:
		case (schema == "" || schema == temp.Schema) && s.temporary.IndexOwner(name) != nil:
			err = s.setTemporary(s.temporary.DropIndex(name))
		default:
			err = x.absent(node, sqlerr.UndefinedObject, "index", name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
