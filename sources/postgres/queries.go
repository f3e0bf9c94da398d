package postgres

import (
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/sources"
)

// The queries avoid pg_publication_tables, pg_get_expr and their like: those wait for locks on users' tables, and look
// past the transaction's snapshot.
const (
	beginSQL = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY`

	// With an empty path, format_type qualifies every name that is not built in, whatever the role's own path is.
	settingsSQL = `SELECT pg_catalog.set_config('search_path', '', true), pg_catalog.set_config('lock_timeout', '2s', true),
		pg_catalog.set_config('quote_all_identifiers', 'off', true), pg_catalog.set_config('jit', 'off', true)`

	instanceSQL = `SELECT s.system_identifier, d.oid, current_setting('server_version_num')::int / 10000
		FROM pg_control_system() s, pg_database d WHERE d.datname = current_database()`

	// Every partitioned table is listed, because a partition can be published through an ancestor that is out of scope.
	tablesSQL = `SELECT c.oid, c.relnamespace, n.nspname, c.relname, c.relkind, c.relpersistence, c.relreplident, i.inhparent
		FROM pg_class c
		JOIN pg_namespace n ON n.oid = c.relnamespace
		LEFT JOIN pg_inherits i ON i.inhrelid = c.oid AND c.relispartition
		WHERE c.relkind IN ('r', 'p') AND n.nspname NOT LIKE 'pg\_%' AND n.nspname <> 'information_schema'
		AND ($1::bool OR c.relkind = 'p' OR n.nspname = ANY ($2::name[]) OR c.relname = ANY ($3::name[]) OR c.oid = ANY ($4::oid[]))`

	missingSchemasSQL = `SELECT unnest($1::name[]) EXCEPT SELECT nspname FROM pg_namespace ORDER BY 1`

	publicationSQL = `SELECT oid, puballtables, pubviaroot FROM pg_publication WHERE pubname = $1::name`

	entriesSQL = `SELECT r.oid, r.prrelid, r.prattrs::text FROM pg_publication_rel r
		JOIN pg_publication p ON p.oid = r.prpubid WHERE p.pubname = $1::name
		UNION ALL SELECT n.oid, n.pnnspid, 'schema' FROM pg_publication_namespace n
		JOIN pg_publication p ON p.oid = n.pnpubid WHERE p.pubname = $1::name`

	entriesBefore15SQL = `SELECT r.oid, r.prrelid, NULL FROM pg_publication_rel r
		JOIN pg_publication p ON p.oid = r.prpubid WHERE p.pubname = $1::name`

	columnsSQL = `SELECT attrelid, attnum, attname, atttypid, format_type(atttypid, atttypmod), attnotnull
		FROM pg_attribute WHERE attrelid = ANY ($1::oid[]) AND attnum > 0 AND NOT attisdropped`

	keysSQL = `SELECT indrelid, indkey, indnkeyatts, indisprimary, indisreplident, indimmediate
		FROM pg_index WHERE indrelid = ANY ($1::oid[]) AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL`

	domainsSQL = `SELECT oid, typarray, typbasetype, format_type(typbasetype, typtypmod), typnotnull FROM pg_type WHERE typtype = 'd'`

	labelsSQL = `SELECT t.oid, t.typarray, e.enumlabel FROM pg_enum e JOIN pg_type t ON t.oid = e.enumtypid
		ORDER BY t.oid, e.enumsortorder`

	// The row type of a table or a view counts where a column or another type is made of it.
	fieldsSQL = `WITH used AS (SELECT DISTINCT refobjid FROM pg_depend WHERE refclassid = 'pg_type'::regclass AND deptype = 'n')
		SELECT t.oid, t.typarray, a.attname, a.atttypid, format_type(a.atttypid, a.atttypmod)
		FROM pg_type t JOIN pg_attribute a ON a.attrelid = t.typrelid
		WHERE a.attrelid = ANY (ARRAY(SELECT typrelid FROM pg_type WHERE typrelid <> 0 AND (oid IN (TABLE used) OR typarray IN (TABLE used))))
			AND a.attnum > 0 AND NOT a.attisdropped ORDER BY t.oid, a.attnum`

	commitSQL = `COMMIT`
)

// A query's name is how its rows are found among the results.
type query struct {
	name      string
	sql       string
	arguments [][]byte
}

func listingQueries(conn *pgconn.PgConn, filter [][]byte, publication string) []query {
	queries := []query{
		{sql: beginSQL}, {sql: settingsSQL}, {"instance", instanceSQL, nil}, {"tables", tablesSQL, filter},
		{"missing schemas", missingSchemasSQL, filter[1:2]},
	}
	if publication == "" {
		return queries
	}
	entries, name := entriesSQL, [][]byte{[]byte(publication)}
	if majorVersion(conn) < 15 {
		entries = entriesBefore15SQL
	}
	return append(queries, query{"publication", publicationSQL, name}, query{"entries", entries, name})
}

func detailQueries(oids []byte) []query {
	return []query{
		{"columns", columnsSQL, [][]byte{oids}}, {"keys", keysSQL, [][]byte{oids}},
		{"domains", domainsSQL, nil}, {"labels", labelsSQL, nil}, {"fields", fieldsSQL, nil}, {sql: commitSQL},
	}
}

func majorVersion(conn *pgconn.PgConn) int {
	version := conn.ParameterStatus("server_version")
	major, _ := strconv.Atoi(strings.TrimSuffix(version, strings.TrimLeft(version, "0123456789")))
	return major
}

// tableFilter returns the arguments of tablesSQL. They admit at least the scope's tables and the baseline's.
func tableFilter(scope sources.Scope, baseline *sources.Schema) [][]byte {
	var names, oids []string
	for _, table := range scope.Tables {
		names = append(names, table.Name)
	}
	if baseline != nil && !scope.All {
		includes := scope.Matcher(false)
		for i := range baseline.Tables {
			table := &baseline.Tables[i]
			if _, err := strconv.ParseUint(table.ID, 10, 32); err == nil {
				oids = append(oids, table.ID)
			}
			if !includes(table.TableName) {
				names = append(names, table.Name)
			}
		}
	}
	return [][]byte{strconv.AppendBool(nil, scope.All), array(scope.Namespaces), array(names), array(oids)}
}

var elementEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// array returns the text form of an array.
func array(elements []string) []byte {
	text := []byte{'{'}
	for i, element := range elements {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, '"'), elementEscapes.Replace(element)...), '"')
	}
	return append(text, '}')
}
