package views

import (
	"slices"
	"strconv"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Schema holds every durable view.
const Schema = "public"

// A View is a durable view.
type View struct {
	objects.Header
	Definition
}

// Kind holds the views. They have no objects.Class, because DROP VIEW follows the search path and PostgreSQL's grammar.
var Kind = objects.NewKind[View]("view", "views")

// OID is the view's oid in pg_catalog.
func (v *View) OID() types.OID {
	number, _ := strconv.Atoi(v.ID[1:])
	return types.OID(16384 + number)
}

// Create stores a view, which must have been defined on the state that tx started from.
func Create(c *command.Context, tx *catalog.Txn, mode command.CreateMode, name string, d *Definition) error {
	if mode == command.CreateNew && Kind.Find(tx, name) != nil {
		return sqlerr.New(sqlerr.DuplicateTable, `relation "%s" already exists`, name).
			WithHint("Use CREATE OR REPLACE to change it, or IF NOT EXISTS to keep it.")
	}
	old, proceed, err := Kind.Admit(c, tx, mode, name, func(old *View) bool { return old.SQL == d.SQL && slices.Equal(old.Columns, d.Columns) })
	if !proceed {
		return err
	}
	if old != nil {
		if err := graphOf(tx).CheckReplacement(name, d); err != nil {
			return err
		}
	}
	Kind.Store(tx, &View{Header: objects.Header{Name: name}, Definition: *d}, old)
	return nil
}

// Drop deletes views. One that has gone meanwhile is passed over.
func Drop(c *command.Context, tx *catalog.Txn, names []string, cascade bool) error {
	names, err := graphOf(tx).Drop("view", names, cascade, c.Notice)
	for _, name := range names {
		if view := Kind.Find(tx, name); view != nil {
			Kind.Delete(tx, view.ID)
		}
	}
	return err
}

func graphOf(r catalog.Reader) Graph {
	g := Graph{Schema: Schema, Views: map[string]*Definition{}}
	for _, view := range Kind.All(r) {
		g.Views[view.Name] = &view.Definition
	}
	return g
}
