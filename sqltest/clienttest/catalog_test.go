package clienttest_test

import (
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

func texts(t *testing.T, conn *pgx.Conn, query string) []string {
	t.Helper()
	rows, err := conn.Query(t.Context(), query)
	must(t, err)
	all, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if must(t, err); len(all) == 0 {
		t.Fatalf("no rows from %s", query)
	}
	return all
}

// TestCatalogAgreesWithPostgres checks that PostgreSQL 15 has each row that Plumbline has.
func TestCatalogAgreesWithPostgres(t *testing.T) {
	t.Parallel()
	postgres := testserver.Judge(t)
	ours, theirs := testserver.StartPlumbline(t, testserver.PlumblineOptions{}).Connect(t), postgres.NewDatabase(t).Connect(t)
	for name, query := range map[string]string{
		"relations": `SELECT (oid, relname, relkind, reltype, relnatts, relisshared)::text FROM pg_class WHERE relnamespace = 11`,
		"columns": `
			SELECT (table_schema, table_name, column_name, ordinal_position,
			        CASE WHEN udt_name ~ '^(inet|_?pg_(lsn|ndistinct|dependencies|mcv_list|statistic))$' THEN 'text' ELSE udt_name END)::text
			  FROM information_schema.columns WHERE table_schema IN ('pg_catalog', 'information_schema')`,
		"types":     `SELECT (oid, typname, typlen, typcategory, typelem, typarray, typinput, typreceive)::text FROM pg_type WHERE typrelid = 0`,
		"functions": `SELECT (oid, proname, proargtypes, prokind, proretset, provariadic)::text FROM pg_proc WHERE oid < 10000`,
		"operators": `SELECT (oid, oprname, oprleft, oprright, oprresult)::text FROM pg_operator`,
		"casts":     `SELECT (oid, castsource, casttarget, castcontext)::text FROM pg_cast`,
	} {
		want := texts(t, theirs, query)
		slices.Sort(want)
		for _, row := range texts(t, ours, query) {
			if _, found := slices.BinarySearch(want, row); !found {
				t.Errorf("%s: PostgreSQL has no %s", name, row)
			}
		}
	}
}

func TestEveryRelationCanBeRead(t *testing.T) {
	t.Parallel()
	conn := newFixture(t).server.Connect(t)
	_, err := conn.Exec(t.Context(), "CREATE TEMPORARY TABLE keyed (id int PRIMARY KEY DEFAULT 1)")
	must(t, err)
	for _, name := range texts(t, conn, "SELECT oid::regclass::text FROM pg_class WHERE relkind <> 'i'") {
		if err := conn.PgConn().Exec(t.Context(), "TABLE "+name).Close(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
