package mysql

import (
	"encoding/hex"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

// maxNamedTables bounds the names in a query. Past it, the server sends whole schemas and the rest is dropped here.
const maxNamedTables = 1000

const anySchemaBut = "TABLE_SCHEMA NOT IN "

var systemSchemas = []string{"information_schema", "mysql", "performance_schema", "sys"}

// A selection is what one check looks for: the tables in a scope, and those of the baseline.
type selection struct {
	settings
	scope    sources.Scope
	baseline *sources.Schema
	inScope  func(sources.TableName) bool
	known    map[sources.TableName]bool // the baseline's, folded
	// condition narrows a query on information_schema, to no less than the selection.
	condition string
}

func newSelection(scope sources.Scope, baseline *sources.Schema, settings settings) *selection {
	s := &selection{
		settings: settings, scope: scope, baseline: baseline,
		inScope: scope.Matcher(settings.foldsCase), known: map[sources.TableName]bool{},
	}
	if baseline != nil {
		for i := range baseline.Tables {
			s.known[s.foldTable(baseline.Tables[i].TableName)] = true
		}
	}
	s.condition = s.where()
	return s
}

func (s *selection) includes(name sources.TableName) bool {
	return s.known[s.foldTable(name)] || s.inScope(name)
}

func (s *selection) where() string {
	schemas, tables := map[string]bool{}, map[string]bool{}
	for _, namespace := range s.scope.Namespaces {
		schemas[s.fold(namespace)] = true
	}
	for _, name := range slices.Concat(s.scope.Tables, slices.Collect(maps.Keys(s.known))) {
		schemas[s.fold(name.Namespace)], tables[s.fold(name.Name)] = true, true
	}
	condition := "TABLE_SCHEMA IN " + literals(slices.Sorted(maps.Keys(schemas)))
	if s.scope.All || schemas[""] {
		unwanted := slices.DeleteFunc(slices.Clone(systemSchemas), func(name string) bool { return schemas[name] })
		condition = anySchemaBut + literals(unwanted)
	}
	if !s.scope.All && len(s.scope.Namespaces) == 0 && len(tables) <= maxNamedTables {
		condition += " AND TABLE_NAME IN " + literals(slices.Sorted(maps.Keys(tables)))
	}
	return condition
}

// conditionFor narrows the condition to the schemas of the tables that were found, if it names none. The server can
// then use an index, and passes over the thousands of columns of its own schemas.
func (s *selection) conditionFor(found iter.Seq[sources.TableName]) string {
	if !strings.HasPrefix(s.condition, anySchemaBut) {
		return s.condition
	}
	schemas := map[string]bool{}
	for name := range found {
		schemas[name.Namespace] = true
	}
	return s.condition + " AND TABLE_SCHEMA IN " + literals(slices.Sorted(maps.Keys(schemas)))
}

// literals writes a list in hexadecimal, which no text can break out of under any sql_mode.
func literals(texts []string) string {
	if len(texts) == 0 {
		return "('')"
	}
	written := make([]string, len(texts))
	for i, text := range texts {
		written[i] = "_utf8mb4 X'" + hex.EncodeToString([]byte(text)) + "'"
	}
	return "(" + strings.Join(written, ", ") + ")"
}

// requireGrants fails unless the user can see the whole of all that the source names, had, or was found to have.
func (s *selection) requireGrants(g *grants, found []sources.TableName) error {
	for _, schema := range s.scope.Namespaces {
		if !g.coverSchema(schema) {
			return denied("schema", schema, quoteName(schema)+".*")
		}
	}
	covered := map[string]bool{"": true} // a name with no schema is checked under the one it is found in
	var hidden []sources.TableName
	for _, name := range slices.Concat(s.scope.Tables, slices.Collect(maps.Keys(s.known)), found) {
		if _, asked := covered[name.Namespace]; !asked {
			covered[name.Namespace] = g.coverSchema(name.Namespace)
		}
		if !covered[name.Namespace] && !g.coverTable(name) {
			hidden = append(hidden, name)
		}
	}
	switch {
	case len(hidden) > 0:
		name := slices.MinFunc(hidden, sources.TableName.Compare)
		return denied("table", name.String(), quoteName(name.Namespace)+"."+quoteName(name.Name))
	case g.isEmpty():
		return sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied: the MySQL user has no privilege on any table").
			WithHint("Grant it REFERENCES or SELECT on the schemas to watch.")
	}
	return nil
}

func denied(what, name, target string) error {
	return sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied for MySQL %s %q", what, name).
		WithDetail("Without a grant on the whole %s, what is hidden cannot be told from what was dropped.", what).
		WithHint("Run GRANT REFERENCES ON %s TO the connection's user. SELECT will do too.", target)
}

// requireNamed fails if the scope names a schema or a table that does not exist.
func (s *selection) requireNamed(schemas []string, found []sources.TableName) error {
	for _, wanted := range s.scope.Namespaces {
		if !slices.ContainsFunc(schemas, func(schema string) bool { return s.fold(schema) == s.fold(wanted) }) {
			return sqlerr.New(sqlerr.InvalidSchemaName, "schema %q does not exist in MySQL", wanted).WithHint(caseHint)
		}
	}
	present := map[sources.TableName]bool{}
	for _, name := range found {
		present[s.foldTable(name)], present[sources.TableName{Name: s.fold(name.Name)}] = true, true
	}
	for _, wanted := range s.scope.Tables {
		if !present[s.foldTable(wanted)] {
			return sqlerr.New(sqlerr.UndefinedTable, "table %q does not exist in MySQL", wanted).WithHint("Views are not watched. " + caseHint)
		}
	}
	return nil
}

const caseHint = "A name with capital letters needs double quotes."
