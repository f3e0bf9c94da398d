package pgcatalog

import (
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// catalogs lists the tables of pg_catalog that have rows. The others are empty.
var catalogs = map[string]catalogTable{
	"pg_aggregate": {doc: "The aggregates among pg_proc's functions.", keys: []string{"aggfnoid"}, builtin: aggregateRows},
	"pg_am":        {doc: "The access methods.", keys: []string{"oid"}, builtin: methodRows},
	"pg_amop":      {doc: "The operators of each operator family.", indexes: []string{"amopfamily"}, builtin: familyOperatorRows},
	"pg_attrdef": {
		doc:  "The defaults of temporary tables' columns.",
		keys: []string{"oid", "adrelid adnum"}, indexes: []string{"adrelid"}, perClass: defaultRows,
	},
	"pg_attribute": {
		doc:  "The columns of every relation.",
		keys: []string{"attrelid attnum"}, indexes: []string{"attrelid", "attrelid attname"}, perClass: attributeRows,
	},
	"pg_authid": {doc: "The roles, without their passwords.", adminOnly: true, live: roleRows},
	"pg_cast":   {doc: "The casts between types.", keys: []string{"oid", "castsource casttarget"}, builtin: castRows},
	"pg_class": {
		doc:  "Every table and view, and the indexes of temporary tables.",
		keys: []string{"oid", "relname relnamespace"}, indexes: []string{"relname", "relnamespace"}, perClass: classRows,
	},
	"pg_collation": {doc: "The collations, all of which sort by bytes.", keys: []string{"oid"}, builtin: collationRows},
	"pg_constraint": {
		doc:  "The primary keys and unique constraints of temporary tables.",
		keys: []string{"oid"}, indexes: []string{"conrelid"}, perClass: constraintRows,
	},
	"pg_database": {doc: "The one database.", keys: []string{"oid"}, builtin: databaseRows},
	"pg_depend": {
		doc:     "What views, indexes, constraints and defaults depend on.",
		indexes: []string{"objid", "refobjid"}, perClass: dependencyRows,
	},
	"pg_description": {
		doc:  "The comments on relations, columns, functions and operators.",
		keys: []string{"objoid classoid objsubid"}, indexes: []string{"objoid", "objoid objsubid"},
		builtin: routineCommentRows, perClass: commentRows,
	},
	"pg_index": {
		doc:  "The indexes of temporary tables.",
		keys: []string{"indexrelid"}, indexes: []string{"indrelid"}, perClass: indexRows,
	},
	"pg_language":  {doc: "The language of the functions.", keys: []string{"oid"}, builtin: languageRows},
	"pg_namespace": {doc: "The schemas.", keys: []string{"oid", "nspname"}, perLayer: schemaRows},
	"pg_opclass":   {doc: "Each type's default operator classes.", keys: []string{"oid"}, builtin: operatorClassRows},
	"pg_operator":  {doc: "The operators.", keys: []string{"oid"}, indexes: []string{"oprname"}, builtin: operatorRows},
	"pg_opfamily":  {doc: "The families of the operator classes.", keys: []string{"oid"}, builtin: familyRows},
	"pg_proc": {
		doc:  "The functions, and the routines that read and write each type.",
		keys: []string{"oid"}, indexes: []string{"proname", "pronamespace"}, perLayer: functionRows,
	},
	"pg_rewrite":    {doc: "The query of each view.", keys: []string{"oid"}, indexes: []string{"ev_class"}, perClass: ruleRows},
	"pg_tablespace": {doc: "The two tablespaces that every PostgreSQL has.", keys: []string{"oid"}, builtin: tablespaceRows},
	"pg_type": {
		doc:  "The types, and a row type for each relation.",
		keys: []string{"oid"}, indexes: []string{"typname", "typnamespace"}, builtin: typeRows, perClass: rowTypeRows,
	},
}

func schemaRows(l *layer) []fields {
	return mapped(l.schemas, func(name string) fields {
		return fields{
			"oid": number(l.schemaOIDs[name]), "nspname": text(name), "nspowner": number(firstRole),
			"nspacl": accessList(either(l.schemaOIDs[name] == publicSchemaOID, "UC", "U"), "U"),
		}
	})
}

func roleRows(s *scope) []fields {
	return mapped(roles.Kind.All(relation.Snapshot(s.env)), func(r *roles.Role) fields {
		return fields{
			"oid": number(r.OID()), "rolname": text(r.Name), "rolsuper": boolean(r.Admin), "rolinherit": yes,
			"rolcreaterole": boolean(r.Admin), "rolcanlogin": boolean(r.Login), "rolconnlimit": number(-1),
		}
	})
}

func databaseRows(*routines) []fields {
	return []fields{{
		"oid": number(plan.DatabaseOID), "datname": text(plan.Database), "datdba": number(firstRole),
		"encoding": number(utf8Encoding), "datlocprovider": number('c'), "datallowconn": yes, "datconnlimit": number(-1),
		"dattablespace": number(defaultTablespace), "datcollate": text("C"), "datctype": text("C"),
	}}
}

func tablespaceRows(*routines) []fields {
	return []fields{
		{"oid": number(defaultTablespace), "spcname": text("pg_default"), "spcowner": number(firstRole)},
		{"oid": number(globalTablespace), "spcname": text("pg_global"), "spcowner": number(firstRole)},
	}
}

func languageRows(*routines) []fields {
	return []fields{{"oid": number(internalLanguage), "lanname": text("internal"), "lanowner": number(firstRole)}}
}

func methodRows(*routines) []fields {
	return []fields{
		{"oid": number(heapMethod), "amname": text("heap"), "amtype": number('t')},
		{"oid": number(btreeMethod), "amname": text("btree"), "amtype": number('i')},
		{"oid": number(hashMethod), "amname": text("hash"), "amtype": number('i')},
	}
}

func collationRows(*routines) []fields {
	collation := func(oid types.OID, name string, provider byte, encoding int, locale types.Value) fields {
		return fields{
			"oid": number(oid), "collname": text(name), "collnamespace": number(systemSchemaOID), "collowner": number(firstRole),
			"collprovider": number(provider), "collisdeterministic": yes, "collencoding": number(encoding),
			"collcollate": locale, "collctype": locale,
		}
	}
	return []fields{
		collation(100, "default", 'd', -1, types.Null),
		collation(950, "C", 'c', -1, text("C")),
		collation(951, "POSIX", 'c', -1, text("POSIX")),
		collation(12340, "ucs_basic", 'c', utf8Encoding, text("C")),
	}
}
