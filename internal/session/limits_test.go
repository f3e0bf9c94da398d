package session_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/session"
)

func wideRows(n int) string {
	return fmt.Sprintf("SELECT n, repeat('x', 1000) || n AS s FROM generate_series(1, %d) n", n)
}

func TestLimitsOnObjects(t *testing.T) {
	c := newFixture(t, session.Limits{PreparedStatements: 1, Cursors: 1, TemporaryTables: 1}).connect("")
	for create, drop := range map[string]string{
		"PREPARE %s AS SELECT 1":                   "DEALLOCATE a",
		"DECLARE %s CURSOR WITH HOLD FOR SELECT 1": "CLOSE a",
		"CREATE TEMP TABLE %s (n int)":             "DROP TABLE a",
	} {
		c.want(fmt.Sprintf(create, "a"), "")
		c.fails(fmt.Sprintf(create, "b"), "53400")
		c.want(drop, "")
		c.want(fmt.Sprintf(create, "b"), "")
	}
	must(t, c.ExecParams(t.Context(), "SELECT 1", nil, nil, nil, nil).Read().Err) // the unnamed ones do not count
}

func TestStatementMemory(t *testing.T) {
	c := newFixture(t, session.Limits{StatementMemory: 1 << 20, ValueSize: 1 << 16}).connect("")
	c.fails(wideRows(5000)+" ORDER BY s", "53200")
	c.fails("SELECT repeat('x', 100000)", "54000")
	c.fails("SELECT 0 IN (1"+strings.Repeat(", 1", 10000)+")", "53200")
	c.want("DECLARE c NO SCROLL CURSOR FOR "+wideRows(5000)+"; MOVE ALL c", "")
	c.fails("DECLARE c SCROLL CURSOR FOR "+wideRows(5000)+"; MOVE ALL c", "53200")

	c.want("CREATE TEMP TABLE t (n int, s text)", "")
	_, err := c.CopyFrom(t.Context(), strings.NewReader("1\t"+strings.Repeat("x", 1<<17)), "COPY t FROM STDIN")
	wantCode(t, err, "54000")
	for range 3 { // neither a failure nor a deletion leaves anything counted
		c.want("INSERT INTO t "+wideRows(600), "")
		c.fails("INSERT INTO t "+wideRows(600), "53200")
		c.want("SELECT count(*) FROM t", "600")
		c.want("DELETE FROM t", "")
	}
}

func TestTotalMemoryIsFreedByDisconnecting(t *testing.T) {
	f := newFixture(t, session.Limits{TotalMemory: 4 << 20})
	hog, other := f.connect(""), f.connect("")
	hog.want("CREATE TEMP TABLE t AS "+wideRows(1000), "")
	hog.want("BEGIN; DECLARE c SCROLL CURSOR FOR "+wideRows(2000)+"; MOVE 1000 c", "")
	fill := "CREATE TEMP TABLE t AS " + wideRows(3000)
	other.fails(fill, "53200")

	must(t, hog.Conn().Close())
	eventually(t, "the session's end", func() bool { return f.handler.Stats().Sessions == 1 })
	other.want(fill, "")
}

func TestIdleTimeouts(t *testing.T) {
	f := newFixture(t, session.Limits{IdleInTransaction: 10 * time.Millisecond})
	idle, inTransaction, impatient := f.connect(""), f.connect(""), f.connect("")
	inTransaction.want("BEGIN", "")
	wantCode(t, inTransaction.awaitEnd(), "25P03")
	impatient.want("SET idle_session_timeout = 10", "")
	wantCode(t, impatient.awaitEnd(), "57P05")
	idle.want("BEGIN; SELECT pg_sleep(0.05); COMMIT; SELECT 1", "1")
}

func TestTimeoutInterruptsCopyIn(t *testing.T) {
	c := newFixture(t, session.Limits{}).connect("")
	c.want("CREATE TEMP TABLE t (n int)", "")
	must(t, c.Conn().SetDeadline(time.Now().Add(patience)))
	if got := c.exchange(simple("SET LOCAL statement_timeout = 50; COPY t FROM STDIN")); !strings.Contains(got, "57014") {
		t.Errorf("got %s", got)
	}
	c.want("SELECT count(*) FROM t", "0")
}

func TestSavepointsAreCounted(t *testing.T) {
	c := newFixture(t, session.Limits{StatementMemory: 1 << 20}).connect("")
	const set = "SELECT set_config('app.large', repeat('x', 10000), true) IS NULL; "
	c.want("BEGIN; "+strings.Repeat(set+"SAVEPOINT s; RELEASE s; ", 100), "")
	c.fails(strings.Repeat(set+"SAVEPOINT s; ", 100), "53200")
	c.want("ROLLBACK", "")
}

func TestPanicEndsOneStatement(t *testing.T) {
	c := newFixture(t, session.Limits{}).connect("")
	const query = "SELECT boom(n) FROM generate_series(1, 5) n"
	c.fails("CREATE TEMP TABLE t AS "+query, "XX000")
	c.fails("TABLE t", "42P01")
	c.want("DECLARE c CURSOR WITH HOLD FOR "+query, "")
	c.fails("FETCH 4 c", "XX000")
	c.fails("FETCH c", "55000")
	c.want("PREPARE p AS SELECT boom($1)", "")
	c.fails("EXECUTE p(3)", "XX000")
	c.want("EXECUTE p(4)", "4")
}
