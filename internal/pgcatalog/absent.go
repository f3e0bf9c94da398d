package pgcatalog

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// absentFeatures declares the functions that clients apply to catalogs that are empty here. Each answers as PostgreSQL
// does in a database that has no such object.
func (d declarer) absentFeatures() {
	for _, f := range [][2]string{
		{"pg_get_triggerdef(oid) text", "triggers"},
		{"pg_get_triggerdef(oid, bool) text", "triggers"},
		{"pg_get_partkeydef(oid) text", "partitions"},
		{"pg_get_partition_constraintdef(oid) text", "partitions"},
		{"pg_partition_root(regclass) regclass", "partitions"},
		{"pg_get_statisticsobjdef(oid) text", "statistics objects"},
		{"pg_get_statisticsobjdef_columns(oid) text", "statistics objects"},
		{"pg_get_statisticsobjdef_expressions(oid) text[]", "statistics objects"},
		{"pg_get_function_sqlbody(oid) text", "functions written in SQL"},
		{"pg_get_replica_identity_index(regclass) regclass", "replica identities"},
		{"shobj_description(oid, name) text", "comments on databases, roles or tablespaces"},
		{"pg_sequence_last_value(regclass) int8", "sequences"},
	} {
		d.constant(f[0], "NULL: there are no "+f[1], types.Null)
	}
	for _, f := range [][2]string{
		{"pg_partition_ancestors(partitionid regclass) (relid regclass)", "partitions"},
		{"pg_partition_tree(rootrelid regclass) (relid regclass, parentrelid regclass, isleaf bool, level int4)", "partitions"},
		{"pg_available_extensions() (name name, default_version text, comment text)", "extensions"},
		{"pg_available_extension_versions() (name name, version text, superuser bool, trusted bool, relocatable bool, " +
			"schema name, requires name[], comment text)", "extensions"},
	} {
		d.Set(f[0], "no rows: there are no "+f[1], func(*fn.Call, []types.Value, func([]types.Value) error) error { return nil }).Stable()
	}
	d.constant("row_security_active(oid) bool", "false: there are no policies", no)
	d.constant("pg_blocking_pids(int4) int4[]", "empty: no session waits for a lock", types.NewArray(types.Int4, nil))
	d.try("pg_get_serial_sequence(text, text) text", "NULL: there are no sequences", func(s *scope, args []types.Value) (types.Value, error) {
		c, err := s.classNamed(args[0].Text())
		if err == nil {
			_, err = hasColumn(c, args[1], true)
		}
		return types.Null, err
	})
}
