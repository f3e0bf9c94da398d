package pgcatalog

// As the standard asks, a role sees only the relations that it may read.
const (
	readable        = " WHERE c.relkind IN ('r', 'v') AND has_table_privilege(c.oid, 'SELECT')"
	columnsOfTables = classesInSchemas + `
	JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0
	JOIN pg_type t ON t.oid = a.atttypid`
	keysOfTables = classesInSchemas + " JOIN pg_constraint k ON k.conrelid = c.oid"
	keyColumns   = keysOfTables + `
	CROSS JOIN unnest(k.conkey) WITH ORDINALITY AS part(attnum, place)
	JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = part.attnum`
	notNullName    = "format('%s_%s_%s_not_null', n.oid, c.oid, a.attnum)"
	tableGrants    = " CROSS JOIN aclexplode(coalesce(c.relacl, acldefault('r', c.relowner))) AS g"
	functionsIn    = "pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace"
	standardOfType = "CASE WHEN t.typelem <> 0 AND t.typlen = -1 THEN 'ARRAY' ELSE format_type(t.oid, NULL) END"
)

// named returns the three columns that name an object.
func named(prefix, schema, name string) expressions {
	return expressions{prefix + "_catalog": "current_database()", prefix + "_schema": schema, prefix + "_name": name}
}

func yesOrNo(condition string) string { return "CASE WHEN " + condition + " THEN 'YES' ELSE 'NO' END" }

var (
	ofTable      = named("table", "n.nspname", "c.relname")
	ofColumn     = ofTable.with(expressions{"column_name": "a.attname"})
	ofConstraint = named("constraint", "n.nspname", "k.conname")
	ofType       = named("udt", "'pg_catalog'", "t.typname")
	ofFunction   = named("specific", "n.nspname", "p.proname || '_' || p.oid")
	ofCollation  = named("collation", "'pg_catalog'", "collname")
	ofGrant      = expressions{
		"grantor": "pg_get_userbyid(g.grantor)", "grantee": "CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE pg_get_userbyid(g.grantee) END",
		"privilege_type": "g.privilege_type", "is_grantable": yesOrNo("g.grantee = c.relowner"),
	}
)

// informationViews lists the views of information_schema that have rows.
var informationViews = map[string]standardView{
	"information_schema_catalog_name": {doc: "The database.", from: "pg_database", columns: expressions{"catalog_name": "datname"}},
	"schemata": {
		doc: "The schemas.", from: "pg_namespace",
		columns: expressions{"catalog_name": "current_database()", "schema_name": "nspname", "schema_owner": "pg_get_userbyid(nspowner)"},
	},
	"tables": {
		doc: "The tables and views that the role may read.", from: classesInSchemas + readable,
		columns: ofTable.with(expressions{
			"table_type":         "CASE WHEN c.relpersistence = 't' THEN 'LOCAL TEMPORARY' WHEN c.relkind = 'v' THEN 'VIEW' ELSE 'BASE TABLE' END",
			"is_insertable_into": yesOrNo("pg_relation_is_updatable(c.oid, false) <> 0"), "is_typed": "'NO'",
		}),
	},
	"views": {
		doc: "The views that the role may read.", from: classesInSchemas + readable + " AND c.relkind = 'v'",
		columns: ofTable.with(expressions{
			"view_definition": "pg_get_viewdef(c.oid)", "check_option": "'NONE'", "is_updatable": "'NO'", "is_insertable_into": "'NO'",
			"is_trigger_updatable": "'NO'", "is_trigger_deletable": "'NO'", "is_trigger_insertable_into": "'NO'",
		}),
	},
	"columns": {
		doc:  "The columns of the tables and views that the role may read.",
		from: columnsOfTables + "\n\tLEFT JOIN pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum" + readable,
		columns: ofColumn.with(ofType).with(expressions{
			"ordinal_position": "a.attnum", "column_default": "pg_get_expr(d.adbin, c.oid)",
			"is_nullable": yesOrNo("NOT a.attnotnull"), "data_type": standardOfType,
			"character_maximum_length": "information_schema._pg_char_max_length(t.oid, a.atttypmod)",
			"character_octet_length":   "information_schema._pg_char_octet_length(t.oid, a.atttypmod)",
			"numeric_precision":        "information_schema._pg_numeric_precision(t.oid, a.atttypmod)",
			"numeric_precision_radix":  "information_schema._pg_numeric_precision_radix(t.oid, a.atttypmod)",
			"numeric_scale":            "information_schema._pg_numeric_scale(t.oid, a.atttypmod)",
			"datetime_precision":       "information_schema._pg_datetime_precision(t.oid, a.atttypmod)",
			"interval_type":            "information_schema._pg_interval_type(t.oid, a.atttypmod)",
			"dtd_identifier":           "a.attnum", "is_self_referencing": "'NO'", "is_identity": "'NO'", "identity_cycle": "'NO'",
			"is_generated": "'NEVER'", "is_updatable": yesOrNo("pg_relation_is_updatable(c.oid, false) <> 0"),
		}),
	},
	"column_udt_usage": {doc: "The type of each column.", from: columnsOfTables + readable, columns: ofColumn.with(ofType)},
	"table_constraints": {
		doc: "The keys of tables, and a CHECK for each column that cannot be NULL.",
		from: classesInSchemas + ` JOIN (
		SELECT conrelid, conname, CASE contype WHEN 'p' THEN 'PRIMARY KEY' ELSE 'UNIQUE' END AS kind FROM pg_constraint
		UNION ALL
		SELECT c.oid, ` + notNullName + `, 'CHECK'
			FROM ` + classesInSchemas + ` JOIN pg_attribute a ON a.attrelid = c.oid WHERE a.attnum > 0 AND a.attnotnull
	) AS k ON k.conrelid = c.oid` + readable,
		columns: ofConstraint.with(ofTable).with(expressions{
			"constraint_type": "k.kind", "is_deferrable": "'NO'", "initially_deferred": "'NO'", "enforced": "'YES'",
			"nulls_distinct": "CASE k.kind WHEN 'UNIQUE' THEN 'YES' END",
		}),
	},
	"check_constraints": {
		doc: "A CHECK for each column that cannot be NULL.", from: columnsOfTables + readable + " AND a.attnotnull",
		columns: named("constraint", "n.nspname", notNullName).with(expressions{"check_clause": "a.attname || ' IS NOT NULL'"}),
	},
	"key_column_usage": {
		doc: "The columns of each key, in order.", from: keyColumns,
		columns: ofConstraint.with(ofColumn).with(expressions{"ordinal_position": "part.place"}),
	},
	"constraint_column_usage": {doc: "The columns of each key.", from: keyColumns, columns: ofConstraint.with(ofColumn)},
	"constraint_table_usage":  {doc: "The table of each key.", from: keysOfTables, columns: ofConstraint.with(ofTable)},
	"view_table_usage": {
		doc: "The relations that each view reads.",
		from: classesInSchemas + `
	JOIN pg_depend d ON d.refobjid = c.oid AND d.classid = 'pg_catalog.pg_rewrite'::regclass AND d.deptype = 'n'
	JOIN pg_rewrite r ON r.oid = d.objid
	JOIN pg_class v ON v.oid = r.ev_class
	JOIN pg_namespace vn ON vn.oid = v.relnamespace` + readable,
		columns: ofTable.with(named("view", "vn.nspname", "v.relname")),
	},
	"table_privileges": {
		doc: "What may be done with each table and view.", from: classesInSchemas + tableGrants + readable,
		columns: ofTable.with(ofGrant).with(expressions{"with_hierarchy": yesOrNo("g.privilege_type = 'SELECT'")}),
	},
	"column_privileges": {
		doc: "What may be done with each column.", columns: ofColumn.with(ofGrant),
		from: columnsOfTables + tableGrants + readable + " AND g.privilege_type IN ('SELECT', 'INSERT', 'UPDATE', 'REFERENCES')",
	},
	"role_table_grants":  {doc: "As table_privileges.", from: "information_schema.table_privileges"},
	"role_column_grants": {doc: "As column_privileges.", from: "information_schema.column_privileges"},
	"enabled_roles": {
		doc: "The roles whose rights the session has.", from: "pg_authid WHERE pg_has_role(oid, 'USAGE')",
		columns: expressions{"role_name": "rolname"},
	},
	"character_sets": {
		doc: "The one character set.", from: "pg_database",
		columns: named("default_collate", "'pg_catalog'", "'ucs_basic'").with(expressions{
			"character_set_name": "getdatabaseencoding()", "character_repertoire": "'UCS'", "form_of_use": "getdatabaseencoding()",
		}),
	},
	"collations": {doc: "The collations.", from: "pg_collation", columns: ofCollation.with(expressions{"pad_attribute": "'NO PAD'"})},
	"collation_character_set_applicability": {
		doc: "The character set of each collation.", from: "pg_collation",
		columns: ofCollation.with(expressions{"character_set_name": "getdatabaseencoding()"}),
	},
	"routines": {
		doc: "The functions.", from: functionsIn + " JOIN pg_type t ON t.oid = p.prorettype",
		columns: ofFunction.with(named("routine", "n.nspname", "p.proname")).with(named("type_udt", "'pg_catalog'", "t.typname")).
			with(expressions{
				"routine_type": "CASE p.prokind WHEN 'f' THEN 'FUNCTION' END", "data_type": standardOfType, "dtd_identifier": "'0'",
				"routine_body": "'EXTERNAL'", "routine_definition": "p.prosrc", "external_language": "'INTERNAL'",
				"parameter_style": "'GENERAL'", "is_deterministic": yesOrNo("p.provolatile = 'i'"), "sql_data_access": "'MODIFIES'",
				"is_null_call": yesOrNo("p.proisstrict"), "schema_level_routine": "'YES'", "max_dynamic_result_sets": "0",
				"security_type": "'INVOKER'", "as_locator": "'NO'", "is_udt_dependent": "'NO'",
			}),
	},
	"parameters": {
		doc: "The arguments and outputs of each function.",
		from: functionsIn + `
	CROSS JOIN unnest(coalesce(p.proallargtypes, p.proargtypes::oid[])) WITH ORDINALITY AS arg(type, place)
	JOIN pg_type t ON t.oid = arg.type`,
		columns: ofFunction.with(ofType).with(expressions{
			"ordinal_position": "arg.place", "parameter_mode": "CASE p.proargmodes[arg.place] WHEN 'o' THEN 'OUT' ELSE 'IN' END",
			"is_result": "'NO'", "as_locator": "'NO'", "parameter_name": "nullif(p.proargnames[arg.place], '')",
			"data_type": standardOfType, "dtd_identifier": "arg.place",
			"parameter_default": "pg_get_function_arg_default(p.oid, arg.place::int4)",
		}),
	},
}
