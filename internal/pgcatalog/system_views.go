package pgcatalog

const (
	classesInSchemas = "pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
	indexesOfTables  = classesInSchemas + " JOIN pg_index x ON x.indrelid = c.oid JOIN pg_class i ON i.oid = x.indexrelid"
	ofSystem         = " WHERE schemaname IN ('pg_catalog', 'information_schema')"
	ofUsers          = " WHERE schemaname NOT IN ('pg_catalog', 'information_schema')"
)

var (
	userColumns = expressions{
		"usename": "rolname", "usesysid": "oid", "usecreatedb": "rolcreatedb", "usesuper": "rolsuper",
		"userepl": "rolreplication", "usebypassrls": "rolbypassrls", "passwd": "'********'",
	}
	tableIdentity = expressions{"relid": "c.oid", "schemaname": "n.nspname", "relname": "c.relname"}
	indexIdentity = tableIdentity.with(expressions{"indexrelid": "i.oid", "indexrelname": "i.relname"})
)

// systemViews lists the views of pg_catalog that have rows. Counters that Plumbline does not keep are NULL.
var systemViews = map[string]standardView{
	"pg_roles": {
		doc: "The roles.", from: "pg_authid",
		columns: same("oid rolname rolsuper rolinherit rolcreaterole rolcreatedb rolcanlogin rolreplication rolconnlimit rolbypassrls").
			with(expressions{"rolpassword": "'********'"}),
	},
	"pg_user":   {doc: "The roles that may log in.", from: "pg_authid WHERE rolcanlogin", columns: userColumns},
	"pg_shadow": {doc: "As pg_user: no password is shown.", adminOnly: true, from: "pg_user"},
	"pg_group": {
		doc: "The roles that may not log in.", from: "pg_authid WHERE NOT rolcanlogin",
		columns: expressions{"groname": "rolname", "grosysid": "oid", "grolist": "'{}'::oid[]"},
	},
	"pg_tables": {
		doc: "The tables.", from: classesInSchemas + " WHERE c.relkind = 'r'",
		columns: expressions{
			"schemaname": "n.nspname", "tablename": "c.relname", "tableowner": "pg_get_userbyid(c.relowner)",
			"hasindexes": "c.relhasindex", "hasrules": "c.relhasrules", "hastriggers": "c.relhastriggers", "rowsecurity": "c.relrowsecurity",
		},
	},
	"pg_views": {
		doc: "The views.", from: classesInSchemas + " WHERE c.relkind = 'v'",
		columns: expressions{
			"schemaname": "n.nspname", "viewname": "c.relname", "viewowner": "pg_get_userbyid(c.relowner)", "definition": "pg_get_viewdef(c.oid)",
		},
	},
	"pg_indexes": {
		doc: "The indexes of temporary tables.", from: indexesOfTables,
		columns: expressions{"schemaname": "n.nspname", "tablename": "c.relname", "indexname": "i.relname", "indexdef": "pg_get_indexdef(i.oid)"},
	},
	"pg_timezone_names":   {doc: "The time zones, as they are now.", from: "pg_timezone_names()"},
	"pg_timezone_abbrevs": {doc: "The abbreviations of time zones.", from: "pg_timezone_abbrevs()"},
	"pg_stat_database": {
		doc: "The database, and how many sessions it has.", from: "pg_database d",
		columns: expressions{"datid": "d.oid", "datname": "d.datname", "numbackends": "(SELECT count(*) FROM pg_stat_activity)"},
	},
	"pg_stat_gssapi": {
		doc: "The sessions, none of which uses GSSAPI.", from: "pg_stat_ssl",
		columns: expressions{"pid": "pid", "gss_authenticated": "false", "encrypted": "false"},
	},
	"pg_stat_all_tables": {
		doc: "The tables, each with an estimate of its rows.", from: classesInSchemas + " WHERE c.relkind = 'r'",
		columns: tableIdentity.with(expressions{"n_live_tup": "pg_stat_get_live_tuples(c.oid)"}),
	},
	"pg_stat_sys_tables":     {doc: "PostgreSQL's part of pg_stat_all_tables.", from: "pg_stat_all_tables" + ofSystem},
	"pg_stat_user_tables":    {doc: "The rest of pg_stat_all_tables.", from: "pg_stat_all_tables" + ofUsers},
	"pg_statio_all_tables":   {doc: "The tables.", from: classesInSchemas + " WHERE c.relkind = 'r'", columns: tableIdentity},
	"pg_statio_sys_tables":   {doc: "PostgreSQL's part of pg_statio_all_tables.", from: "pg_statio_all_tables" + ofSystem},
	"pg_statio_user_tables":  {doc: "The rest of pg_statio_all_tables.", from: "pg_statio_all_tables" + ofUsers},
	"pg_stat_all_indexes":    {doc: "The indexes of temporary tables.", from: indexesOfTables, columns: indexIdentity},
	"pg_stat_user_indexes":   {doc: "As pg_stat_all_indexes.", from: "pg_stat_all_indexes"},
	"pg_statio_all_indexes":  {doc: "The indexes of temporary tables.", from: indexesOfTables, columns: indexIdentity},
	"pg_statio_user_indexes": {doc: "As pg_statio_all_indexes.", from: "pg_statio_all_indexes"},
}
