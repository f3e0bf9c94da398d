package pgcatalog

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// storage declares the functions about how relations are kept. All are in memory, so none takes room on disk.
func (d declarer) storage() {
	const onDisk = "0: no relation is kept on disk"
	for _, signature := range []string{
		"pg_relation_size(regclass)", "pg_relation_size(regclass, text)", "pg_table_size(regclass)",
		"pg_indexes_size(regclass)", "pg_total_relation_size(regclass)",
	} {
		d.ofClass(signature+" int8", onDisk, always(number(0)))
	}
	sized := func(kind string, named func(*scope, string) (types.OID, error)) {
		d.scalar("pg_"+kind+"_size(oid) int8", onDisk, func(s *scope, args []types.Value) types.Value {
			return either(s.find("pg_"+kind, args[0]) != nil, number(0), types.Null)
		})
		d.try("pg_"+kind+"_size(name) int8", onDisk, func(s *scope, args []types.Value) (types.Value, error) {
			_, err := named(s, args[0].Text())
			return number(0), err
		})
	}
	sized("database", databaseNamed)
	sized("tablespace", among("tablespace", tablespaces))
	d.constant("pg_tablespace_location(oid) text", "empty, as for PostgreSQL's own tablespaces", text(""))
	d.constant("pg_relation_filenode(regclass) oid", "NULL: no relation has a file", types.Null)
	d.constant("pg_relation_filepath(regclass) text", "NULL: no relation has a file", types.Null)
	d.ofClass("pg_relation_is_publishable(regclass) bool", "false: nothing can be published", always(no))
	d.ofClass("pg_stat_get_live_tuples(oid) int8", "an estimate of the rows of a table that the role may read", liveRows)

	const updateInsertDelete = 4 | 8 | 16
	writable := func(s *scope, oid types.Value) bool {
		c := s.class(asOID(oid))
		return c != nil && c.index == nil && c.table.Writable
	}
	d.scalar("pg_relation_is_updatable(regclass, bool) int4", "a bit for each kind of change that a relation takes",
		func(s *scope, args []types.Value) types.Value {
			return number(either(writable(s, args[0]), updateInsertDelete, 0))
		})
	d.scalar("pg_column_is_updatable(regclass, int2, bool) bool", "whether a column can be changed", func(s *scope, args []types.Value) types.Value {
		return boolean(writable(s, args[0]) && args[1].Int() > 0)
	})
	d.indexProperties()
}

func always(value types.Value) func(*scope, *class, []types.Value) types.Value {
	return func(*scope, *class, []types.Value) types.Value { return value }
}

func liveRows(s *scope, c *class, _ []types.Value) types.Value {
	if c.kind() != kindTable || !s.names.MayRead(c.table) {
		return types.Null
	}
	return number(c.table.Source.Rows(s.env))
}

// property is true or false of the names in each list, and NULL for any other.
func property(name types.Value, has, lacks []string) types.Value {
	if wanted := types.Lower(name.Text()); slices.Contains(has, wanted) || slices.Contains(lacks, wanted) {
		return boolean(slices.Contains(has, wanted))
	}
	return types.Null
}

// indexProperties answers for an ascending B-tree, which is what every index is shown as.
func (d declarer) indexProperties() {
	d.scalar("pg_indexam_has_property(oid, text) bool", "whether an index method can do that", func(_ *scope, args []types.Value) types.Value {
		ofBtree := []string{"can_order", "can_unique", "can_multi_col", "can_include"}
		switch asOID(args[0]) {
		case btreeMethod:
			return property(args[1], append(ofBtree, "can_exclude"), nil)
		case hashMethod:
			return property(args[1], []string{"can_exclude"}, ofBtree)
		}
		return types.Null
	})
	d.ofClass("pg_index_has_property(regclass, text) bool", "whether an index can do that", func(_ *scope, c *class, args []types.Value) types.Value {
		return either(c.index == nil, types.Null, property(args[1], []string{"index_scan"}, []string{"clusterable", "bitmap_scan", "backward_scan"}))
	})
	d.ofClass("pg_index_column_has_property(regclass, int4, text) bool", "whether that is true of an index's column",
		func(_ *scope, c *class, args []types.Value) types.Value {
			if exists, _ := hasColumn(c, args[1], false); !exists || c.index == nil {
				return types.Null
			}
			return property(args[2], []string{"asc", "nulls_last", "orderable", "search_array"},
				[]string{"desc", "nulls_first", "distance_orderable", "returnable", "search_nulls"})
		})
}
