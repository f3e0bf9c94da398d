package bind

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

// TestDescribesAsPostgres compares what golden files cannot see: the types of parameters, the modifiers and origins of
// columns, and the positions of errors.
func TestDescribesAsPostgres(t *testing.T) {
	db := testserver.Judge(t).NewDatabase(t)
	db.Exec(t, schemaSQL)
	conn := db.Connect(t)
	var table, view uint32
	if err := conn.QueryRow(t.Context(), "SELECT 't'::regclass::oid, 'v'::regclass::oid").Scan(&table, &view); err != nil {
		t.Fatal(err)
	}
	ourOIDs := map[uint32]int{table: 1, view: 2}
	script, err := os.ReadFile("testdata/described.sql")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(script)) {
		if sql := strings.TrimSpace(line); sql != "" && !strings.HasPrefix(sql, "--") {
			if got, want := describe(t, sql), describeInPostgres(t, conn.PgConn(), sql, ourOIDs); got != want {
				t.Errorf("%s\n got %s\nwant %s", sql, got, want)
			}
		}
	}
}

const (
	errorFormat  = "error %s at %d: %s"
	columnFormat = "%s %d(%d) from %d.%d; "
	paramFormat  = "takes %d; "
)

func describe(t *testing.T, sql string) (text string) {
	q, err := newSchema().bind(t, sql)
	if err != nil {
		e := sqlerr.From(err)
		return fmt.Sprintf(errorFormat, e.Code, e.Position, e.Message)
	}
	for _, param := range q.Params {
		text += fmt.Sprintf(paramFormat, param.OID)
	}
	if q.Change != nil {
		q.Outputs = q.Change.Returning
	}
	for _, o := range q.Outputs {
		text += fmt.Sprintf(columnFormat, o.Name, o.Type.OID, o.Modifier, o.Table, o.Position)
	}
	return text
}

func describeInPostgres(t *testing.T, conn *pgconn.PgConn, sql string, ourOIDs map[uint32]int) (text string) {
	d, err := conn.Prepare(t.Context(), "", sql, nil)
	if e := (*pgconn.PgError)(nil); errors.As(err, &e) {
		return fmt.Sprintf(errorFormat, e.Code, e.Position, e.Message)
	} else if err != nil {
		t.Fatal(err)
	}
	for _, oid := range d.ParamOIDs {
		text += fmt.Sprintf(paramFormat, oid)
	}
	for _, f := range d.Fields {
		text += fmt.Sprintf(columnFormat, f.Name, f.DataTypeOID, f.TypeModifier, ourOIDs[f.TableOID], f.TableAttributeNumber)
	}
	return text
}
