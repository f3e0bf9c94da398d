package bind

import (
	"testing"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// TestUnsupported lists what docs/sql.md says is refused with 0A000. Golden files cannot, as PostgreSQL runs most of it.
func TestUnsupported(t *testing.T) {
	for _, sql := range []string{
		"SELECT '1'::money", "SELECT NULL::tsvector[]", "SELECT inet '::1'", "SELECT B'1'", "SELECT x'1F'",
		"SELECT '1:00'::time with time zone", "SELECT current_time", "SELECT time '1:00' AT TIME ZONE 'UTC'",
		"SELECT to_tsvector('a')", "SELECT point(1, 2)", "SELECT int4range(1, 2)", "SELECT xmlelement(NAME a)",
		"SELECT 'a' @@ 'b'", "SELECT '{}'::jsonb @? '$'", "SELECT jsonb_path_query('{}', '$')",
		`SELECT 'a' COLLATE "en_US"`, "SELECT '(1,,,,)'::t", "SELECT FROM t TABLESAMPLE SYSTEM (1)",
		"SELECT (WITH c AS (SELECT) SELECT max((SELECT id FROM c))) FROM t",
		"SELECT rank() OVER (ORDER BY generate_series(1, 2))",
		"SELECT now() AT LOCAL", "SELECT '1' IS JSON", "SELECT json_array(1)", "SELECT json_object('a': 1)", "SELECT json_value('1', '$')",
		"SELECT FROM json_table('1', '$' COLUMNS (a int))",
		"INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING", "WITH d AS (DELETE FROM t) SELECT", "UPDATE t SET tags[1] = 'a'",
		"DELETE FROM v", "DELETE FROM t WHERE CURRENT OF c", "MERGE INTO t USING v ON true WHEN MATCHED THEN DELETE",
	} {
		if _, err := newSchema().bind(t, sql); !sqlerr.Is(err, sqlerr.FeatureNotSupported) {
			t.Errorf("%s: got %v", sql, err)
		}
	}
}
