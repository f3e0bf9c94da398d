// Package views keeps the views that users create.
//
// A view is stored as its SQL, with what each name in it meant, and which columns that relation had, when the view was
// created. So neither a reader's search path nor a column added later changes what the view means.
package views

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/bind"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A Definition is a view's meaning, whether it is durable or temporary. It is immutable.
type Definition struct {
	SQL        string      `json:"sql"`
	Columns    []Column    `json:"columns"`
	References []Reference `json:"references,omitempty"`
}

// A Column is one column of a view.
type Column struct {
	Name     string    `json:"name"`
	Type     types.OID `json:"type"`
	Modifier int32     `json:"modifier"`
}

// A Reference is a relation that a view's SQL names.
type Reference struct {
	// Qualifier is the schema as it was written, if it was.
	Qualifier string   `json:"qualifier,omitempty"`
	Schema    string   `json:"schema"`
	Name      string   `json:"name"`
	Columns   []string `json:"columns"`
}

// Define binds the query of a CREATE VIEW, whose text is given too.
func Define(statement *pg.ViewStmt, text string, options bind.Options) (*Definition, error) {
	if len(statement.Options) > 0 || statement.WithCheckOption > pg.ViewCheckOption_NO_CHECK_OPTION {
		return nil, sqlerr.Unsupported("an option of CREATE VIEW")
	}
	seen := &recorder{Resolver: options.Resolver}
	options.Resolver = seen
	query, err := bind.Query(statement.Query, options)
	if err != nil {
		return nil, err
	}
	if len(statement.Aliases) > len(query.Outputs) {
		return nil, sqlerr.New(sqlerr.SyntaxError, "CREATE VIEW specifies more column names than columns")
	}
	columns, err := StoredColumns(query.Outputs, statement.Aliases)
	if err != nil {
		return nil, err
	}
	d := &Definition{References: seen.references}
	for _, c := range columns {
		d.Columns = append(d.Columns, Column{c.Name, c.Type.OID, c.Modifier})
	}
	d.SQL = queryText(text, statement.View.Relname, columnNames(columns))
	return d, nil
}

// StoredColumns returns the columns of a relation that is defined by a query, the first of them renamed by aliases.
func StoredColumns(outputs []plan.Output, aliases []*pg.Node) ([]plan.TableColumn, error) {
	columns := make([]plan.TableColumn, len(outputs))
	for i, output := range outputs {
		columns[i] = plan.TableColumn{Name: output.Name, Type: output.Type, Modifier: output.Modifier}
		if i < len(aliases) {
			columns[i].Name = aliases[i].GetString_().GetSval()
		}
	}
	return columns, CheckColumns(columns)
}

// CheckColumns refuses columns that no relation may have.
func CheckColumns(columns []plan.TableColumn) error {
	const maxColumns = 1600
	if len(columns) > maxColumns {
		return sqlerr.New(sqlerr.TooManyColumns, "tables can have at most %d columns", maxColumns)
	}
	seen := map[string]bool{}
	for _, c := range columns {
		if seen[c.Name] {
			return sqlerr.New(sqlerr.DuplicateColumn, `column "%s" specified more than once`, c.Name)
		}
		if seen[c.Name] = true; c.Type.Category == types.CategoryPseudo || c.Type.Category == types.CategoryUnknown || c.Type.Elem != nil && c.Type.Elem.Category == types.CategoryPseudo {
			return sqlerr.New(sqlerr.InvalidTableDefinition, `column "%s" has pseudo-type %s`, c.Name, c.Type.SQLName)
		}
	}
	return nil
}

// queryText cuts the query out of a CREATE VIEW that is known to parse: it follows the first AS that is not a name.
func queryText(statement, name string, columns []string) string {
	scanner := lex.Scanner{Text: statement}
	var previous lex.Token
	recursive, named := false, false
	for {
		token, err := scanner.Next()
		if err != nil || token.Kind == lex.End || token.Is("AS") && !previous.Is(".") {
			break
		}
		recursive, named, previous = recursive || !named && token.Is("RECURSIVE"), named || token.Is("VIEW"), token
	}
	query := strings.TrimSpace(statement[scanner.Offset:])
	if !recursive {
		return query
	}
	return "WITH RECURSIVE " + quote(name) + " (" + quote(columns...) + ") AS (" + query + ") TABLE " + quote(name)
}

// quote lists names, each in double quotes.
func quote(names ...string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = lex.Delimit(name)
	}
	return strings.Join(quoted, ", ")
}

func columnNames(columns []plan.TableColumn) []string {
	names := []string{}
	for _, c := range columns {
		names = append(names, c.Name)
	}
	return names
}

// recorder notes what the names in a query resolve to.
type recorder struct {
	plan.Resolver
	references []Reference
}

func (r *recorder) Table(schema, name string) (*plan.Table, error) {
	table, err := r.Resolver.Table(schema, name)
	if table != nil && findReference(r.references, schema, name) == nil {
		r.references = append(r.references, Reference{schema, table.Schema, name, columnNames(table.UserColumns())})
	}
	return table, err
}

func findReference(references []Reference, qualifier, name string) *Reference {
	for i, r := range references {
		if r.Qualifier == qualifier && r.Name == name {
			return &references[i]
		}
	}
	return nil
}

// Reads reports whether the view's SQL names a relation.
func (d *Definition) Reads(schema, name string) bool {
	return slices.ContainsFunc(d.References, func(r Reference) bool { return r.Schema == schema && r.Name == name })
}

// Table returns the view as the engine sees it. Its references are looked up in relations, always with their schemas.
func (d *Definition) Table(schema, name string, oid types.OID, relations plan.Resolver) *plan.Table {
	table := &plan.Table{OID: oid, Schema: schema, Name: name, View: &plan.View{SQL: d.SQL, Resolver: pinned{d, relations}}}
	for _, c := range d.Columns {
		table.Columns = append(table.Columns, plan.TableColumn{Name: c.Name, Type: types.ByOID(c.Type), Modifier: c.Modifier})
	}
	return table
}

// pinned resolves a view's names as they resolved when it was created.
type pinned struct {
	*Definition
	relations plan.Resolver
}

func (p pinned) Table(schema, name string) (*plan.Table, error) {
	reference := findReference(p.References, schema, name)
	if reference == nil {
		return nil, nil
	}
	table, err := p.relations.Table(reference.Schema, name)
	if table == nil || slices.Equal(columnNames(table.UserColumns()), reference.Columns) {
		return table, err
	}
	// The relation has gained columns since, so a view of the old ones stands in for it.
	narrowed := &plan.Table{OID: table.OID, Schema: table.Schema, Name: name, View: &plan.View{
		SQL:      "SELECT " + quote(reference.Columns...) + " FROM " + quote(table.Schema) + "." + quote(name),
		Resolver: p.relations,
	}}
	for _, wanted := range reference.Columns {
		if i := slices.IndexFunc(table.Columns, func(c plan.TableColumn) bool { return c.Name == wanted }); i >= 0 {
			narrowed.Columns = append(narrowed.Columns, table.Columns[i])
		}
	}
	return narrowed, nil
}
