package bind

import (
	"sync"
	"testing"

	"github.com/plumbline-db/plumbline/internal/sql/builtin"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/parse"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

var registry = sync.OnceValue(func() *fn.Registry {
	r := fn.NewRegistry()
	builtin.Register(r)
	return r
})

// tables is a Resolver with one schema.
type tables map[string]*plan.Table

func (all tables) Table(_, name string) (*plan.Table, error) { return all[name], nil }

func (all tables) addView(name, sql string, columns ...plan.TableColumn) {
	all[name] = &plan.Table{OID: types.OID(len(all) + 1), Name: name, Columns: columns, View: &plan.View{SQL: sql, Resolver: all}}
}

// schemaSQL makes in PostgreSQL what newSchema declares.
const schemaSQL = `
CREATE TABLE t (id int PRIMARY KEY, label varchar(3), price numeric(4, 1), at timestamptz, tags text[]);
CREATE VIEW v AS SELECT label, id + 1 AS next FROM t`

func newSchema() tables {
	label := plan.TableColumn{Name: "label", Type: types.Varchar, Modifier: 3 + 4}
	plain := func(name string, t *types.Type) plan.TableColumn {
		return plan.TableColumn{Name: name, Type: t, Modifier: types.NoModifier}
	}
	all := tables{"t": {OID: 1, Name: "t", Writable: true, Columns: []plan.TableColumn{
		plain("id", types.Int4), label, {Name: "price", Type: types.Numeric, Modifier: 4<<16 + 1 + 4},
		plain("at", types.TimestampTZ), plain("tags", types.Text.Array), {Name: plan.RowID, Type: types.Int8, System: true},
	}}}
	all.addView("v", "SELECT label, id + 1 AS next FROM t", label, plain("next", types.Int4))
	return all
}

func (all tables) options(t testing.TB) Options {
	env := &fn.Env{Env: types.DefaultEnv(), Context: t.Context()}
	return Options{Functions: registry(), Resolver: all, Env: env, MoreParams: true}
}

func (all tables) bind(t testing.TB, sql string) (*plan.Query, error) {
	stmt, err := parse.Statement(sql)
	if err != nil {
		return nil, err
	}
	return Query(stmt, all.options(t))
}
