package sqltest_test

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

var (
	seed   = flag.Uint64("seed", 1, "seed of the generated SQL")
	rounds = flag.Int("rounds", 1, "how many times the usual amount of SQL to generate")
)

// An answer is all that a client sees of a query.
type answer struct {
	columns  []string // each one's name, type and modifier
	rows     []string
	sqlState string
	message  string // is shown, and not compared
}

func (a answer) String() string {
	if a.sqlState != "" {
		return "ERROR " + a.sqlState + ": " + a.message
	}
	return fmt.Sprintf("%v %.600s", a.columns, strings.Join(a.rows, "; "))
}

func (a answer) equals(other answer) bool {
	return a.sqlState == other.sqlState && slices.Equal(a.columns, other.columns) && slices.Equal(a.rows, other.rows)
}

// A judge puts each query to PostgreSQL and to Plumbline, and fails the test where they differ.
type judge struct {
	t                   *testing.T
	postgres, plumbline *pgconn.PgConn
	// mayRefuse, if set, recognizes the errors that are documented differences. They count as refusals.
	mayRefuse func(sql string, got answer) bool

	asked, answered, templates, refused, different int
}

// newJudge also fails the test if Plumbline avoids judgement, by refusing more than one query in fifty as unsupported.
func newJudge(t *testing.T) *judge {
	j := &judge{
		t:         t,
		postgres:  testserver.Judge(t).NewDatabase(t).Connect(t).PgConn(),
		plumbline: testserver.StartPlumbline(t, testserver.PlumblineOptions{}).Connect(t).PgConn(),
	}
	j.exec("SET statement_timeout = '30s'")
	t.Cleanup(func() {
		t.Logf("seed %d: %d queries, of which PostgreSQL answered %d without an error; %d also as templates, %d refused, %d different",
			*seed, j.asked, j.answered, j.templates, j.refused, j.different)
		if j.answered == 0 || j.refused*50 > j.asked {
			t.Error("too few answers were compared")
		}
	})
	return j
}

// exec runs statements on both servers.
func (j *judge) exec(sql string) {
	j.t.Helper()
	must(j.t, j.postgres.Exec(j.t.Context(), sql).Close())
	must(j.t, j.plumbline.Exec(j.t.Context(), sql).Close())
}

// compare checks a query's columns, its rows in order, in text and in binary, and its SQLSTATE.
// Parameters are in binary.
func (j *judge) compare(sql string, params ...[]byte) {
	j.t.Helper()
	j.asked++
	want, got := j.askBoth(sql, params, pgx.TextFormatCode)
	if want.sqlState == "" {
		j.answered++
	}
	// From its second time, the simple protocol runs such a query as a template.
	if _, literals := lex.Template(sql); literals != nil && want.equals(got) {
		j.templates++
		j.askSimply(sql)
		got = j.askSimply(sql)
	}
	// The sign bit of a NaN is an accident of the processor.
	if want.sqlState == "" && want.equals(got) && !strings.Contains(strings.Join(want.rows, ""), "NaN") {
		want, got = j.askBoth(sql, params, pgx.BinaryFormatCode)
	}
	switch {
	case want.equals(got):
	case got.sqlState == string(sqlerr.FeatureNotSupported), j.mayRefuse != nil && j.mayRefuse(sql, got):
		j.refused++
		j.t.Logf("refused: %s\n%s", sql, got)
	default:
		j.different++
		j.t.Errorf("%s %x\nPostgreSQL: %s\nPlumbline:  %s", sql, params, want, got)
	}
}

// accepts reports whether both servers answer a query without an error, and briefly: a long value, used as a pattern,
// meets limits that differ between them.
func (j *judge) accepts(sql string) bool {
	want, got := j.askBoth(sql, nil, pgx.TextFormatCode)
	return want.sqlState == "" && got.sqlState == "" && len(strings.Join(want.rows, "")) < 10_000
}

func (j *judge) askBoth(sql string, params [][]byte, format int16) (want, got answer) {
	j.t.Helper()
	return j.ask(j.postgres, sql, params, format), j.ask(j.plumbline, sql, params, format)
}

func (j *judge) ask(conn *pgconn.PgConn, sql string, params [][]byte, format int16) answer {
	j.t.Helper()
	return j.read(sql, conn.ExecParams(j.t.Context(), sql, params, nil, []int16{pgx.BinaryFormatCode}, []int16{format}))
}

// askSimply asks Plumbline by the simple protocol.
func (j *judge) askSimply(sql string) (a answer) {
	j.t.Helper()
	results := j.plumbline.Exec(j.t.Context(), sql)
	if results.NextResult() {
		a = j.read(sql, results.ResultReader())
	}
	return j.orRefusal(sql, a, results.Close())
}

func (j *judge) read(sql string, reader *pgconn.ResultReader) answer {
	j.t.Helper()
	var a answer
	for _, field := range reader.FieldDescriptions() {
		a.columns = append(a.columns, fmt.Sprintf("%s:%d(%d)", field.Name, field.DataTypeOID, field.TypeModifier))
	}
	for reader.NextRow() {
		var row []byte
		for _, value := range reader.Values() {
			if value == nil {
				row = append(row, " NULL"...)
			} else {
				row = fmt.Appendf(row, " %q", value)
			}
		}
		a.rows = append(a.rows, string(row))
	}
	_, err := reader.Close()
	return j.orRefusal(sql, a, err)
}

func (j *judge) orRefusal(sql string, a answer, err error) answer {
	j.t.Helper()
	if refusal, isSQL := errors.AsType[*pgconn.PgError](err); isSQL {
		return answer{sqlState: refusal.Code, message: refusal.Message}
	}
	if err != nil {
		j.t.Fatalf("%s\n%v", sql, err)
	}
	return a
}
