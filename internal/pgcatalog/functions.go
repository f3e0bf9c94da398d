package pgcatalog

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// declarer declares stable functions of the catalog.
type declarer struct{ *fn.Registry }

func declareFunctions(r *fn.Registry) {
	d := declarer{r}
	d.lookups()
	d.comments()
	d.definitions()
	d.signatures()
	d.privileges()
	d.accessLists()
	d.storage()
	d.server()
	d.absentFeatures()
	d.standardHelpers()
}

func (d declarer) try(signature, doc string, f func(*scope, []types.Value) (types.Value, error)) *fn.Function {
	return d.Scalar(signature, doc, func(c *fn.Call, args []types.Value) (types.Value, error) { return f(scopeOf(c.Env), args) }).Stable()
}

func (d declarer) scalar(signature, doc string, f func(*scope, []types.Value) types.Value) *fn.Function {
	return d.try(signature, doc, func(s *scope, args []types.Value) (types.Value, error) { return f(s, args), nil })
}

// ofClass declares a function whose first argument is a relation or an index. It is NULL if there is none.
func (d declarer) ofClass(signature, doc string, f func(*scope, *class, []types.Value) types.Value) {
	d.scalar(signature, doc, func(s *scope, args []types.Value) types.Value {
		if c := s.class(asOID(args[0])); c != nil {
			return f(s, c, args)
		}
		return types.Null
	})
}

func (d declarer) constant(signature, doc string, value types.Value) {
	d.scalar(signature, doc, func(*scope, []types.Value) types.Value { return value })
}

// find returns the row of a catalog that has a value for each column of its first key, or nil.
func (s *scope) find(catalog string, key ...types.Value) row {
	table, _ := s.names.Builtin.Table(systemSchema, catalog)
	source := table.Source.(*source)
	if len(source.keys) == 0 {
		return nil
	}
	wanted := source.keyOf(0, func(n, _ int) types.Value { return key[n] })
	for _, l := range s.layers() {
		if rows := source.rowsIn(l).indexes[0][wanted]; len(rows) > 0 {
			return rows[0]
		}
	}
	return nil
}

// notFound are the errors of a name that is well formed, but is no object's.
var notFound = []sqlerr.Code{
	sqlerr.UndefinedTable, sqlerr.UndefinedObject, sqlerr.UndefinedFunction, sqlerr.AmbiguousFunction, sqlerr.InvalidSchemaName,
}

func (d declarer) lookups() {
	for _, t := range types.RegTypes() {
		d.try("to_"+t.Name+"(text) "+t.Name, "the object of that name, or NULL", func(s *scope, args []types.Value) (types.Value, error) {
			oid, err := s.OIDOf(t, args[0].Text())
			if err == nil {
				return number(oid), nil
			}
			if code := sqlerr.From(err).Code; slices.Contains(notFound, code) || t == types.RegType && code == sqlerr.FeatureNotSupported {
				return types.Null, nil
			}
			return types.Null, err
		})
	}
	const visible = "whether the search path finds the object by its name alone"
	d.ofClass("pg_table_is_visible(oid) bool", visible, func(s *scope, c *class, _ []types.Value) types.Value { return boolean(s.isVisible(c)) })
	d.scalar("pg_type_is_visible(oid) bool", visible, func(s *scope, args []types.Value) types.Value {
		if types.ByOID(asOID(args[0])) != nil {
			return yes
		}
		if c := s.classOfRowType(asOID(args[0])); c != nil {
			return boolean(s.isVisible(c))
		}
		return types.Null
	})
	d.scalar("pg_function_is_visible(oid) bool", visible, func(s *scope, args []types.Value) types.Value {
		if f := s.routines().functionByOID[asOID(args[0])]; f != nil {
			return boolean(s.onPath(f.Schema))
		}
		return types.Null
	})
	// All of these are in pg_catalog, which is always searched.
	for _, kind := range []string{
		"operator", "opclass", "opfamily", "collation", "conversion", "statistics_obj", "ts_config", "ts_dict", "ts_parser", "ts_template",
	} {
		catalog := "pg_" + either(kind == "statistics_obj", "statistic_ext", kind)
		d.scalar("pg_"+kind+"_is_visible(oid) bool", visible, func(s *scope, args []types.Value) types.Value {
			return either(s.find(catalog, args[0]) != nil, yes, types.Null)
		})
	}
}

func (d declarer) comments() {
	comment := func(s *scope, oid, catalog, column types.Value) types.Value {
		if found := s.find("pg_description", oid, catalog, column); found != nil {
			return found[position(shapeOf("pg_description"), "description")]
		}
		return types.Null
	}
	inCatalog := func(s *scope, args []types.Value) types.Value {
		if shape := shapeOf(args[1].Text()); shape != nil {
			return comment(s, args[0], number(shape.OID), number(0))
		}
		return types.Null
	}
	d.scalar("obj_description(oid, name) text", "the comment on an object of that catalog", inCatalog)
	d.scalar("obj_description(oid) text", "the comment on an object of any catalog", func(s *scope, args []types.Value) types.Value {
		for _, catalog := range []string{"pg_class", "pg_proc", "pg_operator"} {
			if found := comment(s, args[0], catalogOID(catalog), number(0)); !found.IsNull() {
				return found
			}
		}
		return types.Null
	})
	d.scalar("col_description(oid, int4) text", "the comment on a relation's column", func(s *scope, args []types.Value) types.Value {
		return comment(s, args[0], catalogOID("pg_class"), args[1])
	})
}
