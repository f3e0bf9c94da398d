// Package namespace says what relations' names mean to one statement: built-in relations, users' views and the
// session's temporary relations, under its search path.
package namespace

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/session/temp"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/views"
)

const systemSchema = "pg_catalog"

// Builtin is a server's built-in relations, and the schemas that always exist.
type Builtin struct {
	*relation.Set
	schemas []string
}

// NewBuiltin finds the schemas of a set of relations.
func NewBuiltin(set *relation.Set) *Builtin {
	schemas := []string{systemSchema, "information_schema", views.Schema}
	for _, table := range set.All() {
		schemas = append(schemas, table.Schema)
	}
	slices.Sort(schemas)
	return &Builtin{set, slices.Clip(slices.Compact(schemas))}
}

// A Namespace is immutable. Builtin, Views and Temporary are replaced when they change, so each can key a cache.
type Namespace struct {
	Builtin   *Builtin
	Views     *views.Set
	Temporary *temp.State
	// Path is the setting search_path, which may name schemas that do not exist.
	Path []string
	// Role is who asks.
	Role *roles.Role
}

// Of returns the namespace of a running statement.
func Of(env *fn.Env) *Namespace {
	return env.Session.(interface{ Namespace() *Namespace }).Namespace()
}

// Schemas returns the schemas that exist. The temporary one does once it has a relation.
func (n *Namespace) Schemas() []string {
	if n.Temporary.Len() == 0 {
		return n.Builtin.schemas
	}
	return append(n.Builtin.schemas, temp.Schema)
}

// Relations returns every relation: the built-in ones, then users' views, then the temporary ones.
func (n *Namespace) Relations() []*plan.Table {
	return slices.Concat(n.Builtin.All(), n.Views.All(), n.Temporary.All())
}

// SearchPath returns the existing schemas of the path, in order. With implicit it begins with those that are searched
// without being named: the temporary schema and pg_catalog.
func (n *Namespace) SearchPath(implicit bool) []string {
	var path []string
	for _, name := range n.Path {
		if name == "$user" {
			name = n.Role.Name
		}
		if name = Canonical(name); n.HasSchema(name) && !slices.Contains(path, name) {
			path = append(path, name)
		}
	}
	if implicit && !slices.Contains(path, systemSchema) {
		path = slices.Insert(path, 0, systemSchema)
	}
	if implicit && n.Temporary.Len() > 0 && !slices.Contains(path, temp.Schema) {
		path = slices.Insert(path, 0, temp.Schema)
	}
	return path
}

// HasSchema reports whether a name may stand for a schema. That of the temporary schema always may.
func (n *Namespace) HasSchema(name string) bool {
	return Canonical(name) == temp.Schema || slices.Contains(n.Builtin.schemas, name)
}

// Canonical turns the alias pg_temp into the temporary schema's own name, and leaves other names as they are.
func Canonical(schema string) string {
	if schema == "pg_temp" {
		return temp.Schema
	}
	return schema
}

// Find returns the relation of that name, or nil, whether or not the role may read it. An empty schema is the search path.
func (n *Namespace) Find(schema, name string) *plan.Table {
	switch Canonical(schema) {
	case "":
		for _, schema := range n.SearchPath(true) {
			if table := n.Find(schema, name); table != nil {
				return table
			}
		}
		return nil
	case temp.Schema:
		return n.Temporary.Find(name)
	case views.Schema:
		return n.Views.Find(name)
	}
	table, _ := n.Builtin.Table(schema, name)
	return table
}

// MayRead reports whether the role may read a relation's rows.
func (n *Namespace) MayRead(table *plan.Table) bool { return n.Role.Admin || !table.AdminOnly }

// Table implements plan.Resolver: it is Find, for a relation that is to be read.
func (n *Namespace) Table(schema, name string) (*plan.Table, error) {
	table := n.Find(schema, name)
	if table == nil || n.MayRead(table) {
		return table, nil
	}
	kind := "table"
	if table.View != nil {
		kind = "view"
	}
	return nil, sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied for %s %s", kind, name).
		WithHint("Only administrators may read it.")
}
