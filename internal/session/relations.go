package session

import (
	"maps"
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Module returns the functions and relations that show sessions' state. They work only in a Handler's sessions.
func Module() module.Module {
	return module.Module{
		Functions: declareFunctions,
		Relations: []*plan.Table{
			pgSettings.Declare(), pgStatActivity.Declare(), pgStatSSL.Declare(), pgPreparedStatements.Declare(), pgCursors.Declare(),
		},
	}
}

func rowsOf[T any](list func(*execution) []T) relation.Rows[T] {
	return func(env *fn.Env, yield func([]T) error) error { return yield(list(executionOf(env))) }
}

// unused declares a column of PostgreSQL's that has no meaning here.
func unused[T any](name string, t *types.Type) relation.Column[T] {
	return relation.Of(name, t, "Always NULL.", func(T) types.Value { return types.Null })
}

func integer[N ~int | ~uint32](n N) types.Value { return types.NewInt(int64(n)) }

type named[T any] struct {
	name  string
	value *T
}

// listNamed leaves out the unnamed statement or portal.
func listNamed[T any](objects map[string]*T) (list []named[T]) {
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		if name != "" {
			list = append(list, named[T]{name, objects[name]})
		}
	}
	return list
}

var pgPreparedStatements = relation.Table[named[prepared]]{
	Name: "pg_catalog.pg_prepared_statements",
	OID:  12095,
	Doc:  "This session's prepared statements.",
	Rows: rowsOf(func(x *execution) []named[prepared] { return listNamed(x.session.prepared) }),
	Columns: []relation.Column[named[prepared]]{
		relation.Text("name", "The statement's name.", func(p named[prepared]) string { return p.name }),
		relation.Text("statement", "Its text, without any secret.", func(p named[prepared]) string { return p.value.display }),
		relation.Time("prepare_time", "When it was prepared.", func(p named[prepared]) time.Time { return p.value.created }),
		relation.Of("parameter_types", types.RegType.Array, "The types of its parameters.", func(p named[prepared]) types.Value {
			var oids []types.Value
			for _, t := range p.value.routine.params {
				oids = append(oids, integer(t.OID))
			}
			return types.NewArray(types.RegType, oids)
		}),
		relation.Bool("from_sql", "Whether PREPARE made it, and not the protocol.", func(p named[prepared]) bool { return p.value.fromSQL }),
		relation.Bigint("generic_plans", "How often it has been bound or executed.", func(p named[prepared]) int64 { return p.value.uses }),
		relation.Bigint("custom_plans", "0: a plan never depends on the parameters.", func(named[prepared]) int64 { return 0 }),
	},
}

var pgCursors = relation.Table[named[portal]]{
	Name: "pg_catalog.pg_cursors",
	OID:  12077,
	Doc:  "This session's cursors and named portals.",
	Rows: rowsOf(func(x *execution) []named[portal] { return listNamed(x.session.portals) }),
	Columns: []relation.Column[named[portal]]{
		relation.Text("name", "The cursor's name.", func(p named[portal]) string { return p.name }),
		relation.Text("statement", "The statement that made it.", func(p named[portal]) string { return p.value.source.display }),
		relation.Bool("is_holdable", "Whether it outlives its transaction.", func(p named[portal]) bool { return p.value.hold }),
		relation.Bool("is_binary", "Whether it was declared BINARY.", func(p named[portal]) bool { return p.value.routine.binary }),
		relation.Bool("is_scrollable", "Whether it can go backward.", func(p named[portal]) bool { return p.value.scroll != noScroll }),
		relation.Time("creation_time", "When it was made.", func(p named[portal]) time.Time { return p.value.x.env.Started }),
	},
}
