package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/plumbline-db/plumbline/cmd/plumbline/app"
	"github.com/plumbline-db/plumbline/internal/sql/bind"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/parse"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// isOwn tells Plumbline's relations from those that PostgreSQL defines.
func isOwn(table *plan.Table) bool {
	return table.Schema != "pg_catalog" && table.Schema != "information_schema"
}

func TestRelationsAndPlansAreAsRecorded(t *testing.T) {
	conn := serve(t, app.Builtin(), "")
	var out strings.Builder
	for _, table := range declared(t).Relations.All() {
		if !isOwn(table) {
			continue
		}
		name := table.Schema + "." + table.Name
		fmt.Fprintln(&out, strings.TrimSuffix(name+": "+table.Doc, ": "))
		for _, c := range table.Columns {
			if !c.System {
				fmt.Fprintln(&out, strings.TrimSuffix("  "+c.Name+" "+c.Type.SQLName+": "+c.Doc, ": "))
			}
		}
		if table.View != nil {
			rows, _ := conn.Query(t.Context(), "EXPLAIN (COSTS OFF) SELECT * FROM "+name)
			lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
			must(t, err)
			fmt.Fprintf(&out, "  | %s\n", strings.Join(lines, "\n  | "))
		}
		if _, err := conn.Exec(t.Context(), "SELECT * FROM "+name); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	golden(t, "testdata/relations.txt", out.String())
}

func TestOwnRelationsDescribeThemselves(t *testing.T) {
	features := declared(t)
	for _, table := range features.Relations.All() {
		if !isOwn(table) {
			continue
		}
		for _, c := range table.Columns {
			if c.Doc == "" || table.Doc == "" {
				t.Errorf("%s or its column %s has no description", table.Name, c.Name)
			}
		}
		if table.View == nil {
			continue
		}
		statement, err := parse.Statement(table.View.SQL)
		must(t, err)
		query, err := bind.Query(statement, bind.Options{
			Functions: features.Functions, Resolver: features.Relations,
			Env: &fn.Env{Env: types.DefaultEnv(), Context: t.Context(), Memory: &fn.Budget{Limit: 1 << 20, MaxValue: 1 << 20}},
		})
		must(t, err)
		var yields, declares []string
		for _, output := range query.Outputs {
			yields = append(yields, output.Name+" "+output.Type.Name)
		}
		for _, c := range table.Columns {
			declares = append(declares, c.Name+" "+c.Type.Name)
		}
		if fmt.Sprint(yields) != fmt.Sprint(declares) {
			t.Errorf("%s yields %q, and declares %q", table.Name, yields, declares)
		}
	}
}
