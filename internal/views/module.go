package views

import (
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Module returns the feature. Sessions run CREATE VIEW and DROP VIEW themselves, since those depend on the search path.
func Module() module.Module {
	return module.Module{
		Collections: []catalog.Declared{Kind},
		Relations:   []*plan.Table{table.Declare()},
		Syntax: []command.Syntax{
			objects.ShowList("VIEWS", "SELECT name FROM mz_catalog.mz_views"),
			{
				Prefix: "SHOW CREATE VIEW", Usage: "SHOW CREATE VIEW name",
				Doc: "Shows the statement that would create the view as it is now.", Parse: parseShowCreate,
			},
		},
	}
}

var table = relation.Table[*View]{
	Name: "mz_catalog.mz_views",
	Doc:  "The views that users keep in the schema public.",
	Rows: relation.All(Kind.Collection),
	Columns: []relation.Column[*View]{
		relation.Text("id", "The view's id.", func(v *View) string { return v.ID }),
		relation.Of("oid", types.Oid, "Its oid in pg_class.", func(v *View) types.Value { return types.NewInt(int64(v.OID())) }).Required(),
		relation.Text("name", "Its name.", func(v *View) string { return v.Name }),
		relation.Text("definition", "Its query, as it was written.", func(v *View) string { return v.SQL }),
		relation.Text("create_sql", "The statement that would create it.", (*View).createSQL),
	},
}

func (v *View) createSQL() string {
	names := make([]string, len(v.Columns))
	for i, c := range v.Columns {
		names[i] = c.Name
	}
	columns := ""
	if len(names) > 0 {
		columns = " (" + quote(names...) + ")"
	}
	return "CREATE VIEW " + Schema + "." + quote(v.Name) + columns + " AS " + v.SQL
}

func parseShowCreate(p *command.Parser) *command.Statement {
	path := p.Path()
	schema, name, refusal := plan.SplitRelationName(path...)
	return objects.ShowCreate(name, func(s *catalog.Snapshot) (string, error) {
		if refusal != nil {
			return "", refusal
		}
		view := Kind.Find(s, name)
		if view == nil || schema != "" && schema != Schema {
			return "", sqlerr.New(sqlerr.UndefinedTable, `view "%s" does not exist in the schema public`, strings.Join(path, ".")).
				WithHint("pg_get_viewdef() shows built-in and temporary views too.")
		}
		return view.createSQL(), nil
	})
}
