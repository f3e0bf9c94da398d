package clienttest_test

import (
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

// probePgx reads the sources in each of pgx's modes, and the catalog as pgx does to learn a type.
func probePgx(t *testing.T, f fixture) {
	type source struct {
		Name     string
		Outdated bool
	}
	conn := f.server.Connect(t)
	want := []source{{"depots_feed", false}, {"orders_feed", true}, {"parcels_feed", false}}
	for _, mode := range []pgx.QueryExecMode{
		pgx.QueryExecModeCacheStatement, pgx.QueryExecModeCacheDescribe, pgx.QueryExecModeDescribeExec,
		pgx.QueryExecModeExec, pgx.QueryExecModeSimpleProtocol,
	} {
		rows, err := conn.Query(t.Context(),
			"SELECT name, schema_outdated FROM mz_sources JOIN mz_source_statistics USING (id) WHERE type = ANY ($1) ORDER BY name",
			mode, []string{"postgres"})
		must(t, err)
		got, err := pgx.CollectRows(rows, pgx.RowToStructByPos[source])
		if must(t, err); !slices.Equal(got, want) {
			t.Errorf("%v: got %v, want %v", mode, got, want)
		}
	}
	loaded, err := conn.LoadType(t.Context(), "_int8")
	if must(t, err); loaded.OID != pgtype.Int8ArrayOID {
		t.Errorf("bigint[] has OID %d, want %d", loaded.OID, pgtype.Int8ArrayOID)
	}
}
