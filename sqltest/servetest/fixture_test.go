package servetest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start runs a server in a child process.
func start(t *testing.T, args ...string) *testserver.Plumbline {
	t.Helper()
	return testserver.StartPlumbline(t, testserver.PlumblineOptions{Args: args})
}

func execute(t *testing.T, conn *pgx.Conn, sql string) error {
	return conn.PgConn().Exec(t.Context(), sql).Close()
}

func ask(t *testing.T, conn *pgx.Conn, query string) (answer string) {
	t.Helper()
	must(t, conn.QueryRow(t.Context(), "SELECT coalesce(("+query+")::text, 'NULL')").Scan(&answer))
	return answer
}

func await(t *testing.T, conn *pgx.Conn, query, want string) {
	t.Helper()
	testserver.Await(t, want+" from "+query, func() bool { return ask(t, conn, query) == want })
}

// wantRefusal requires a SQLSTATE, and words in the error's message, detail or hint.
func wantRefusal(t *testing.T, err error, code, words string) {
	t.Helper()
	e, refused := errors.AsType[*pgconn.PgError](err)
	if !refused || e.Code != code || !strings.Contains(e.Message+e.Detail+e.Hint, words) {
		t.Errorf("got %v (%+v), want %s and %q", err, e, code, words)
	}
}

// replaceFile changes a file in one step.
func replaceFile(t *testing.T, dir, name, text string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, "next"), []byte(text), 0o600))
	must(t, os.Rename(filepath.Join(dir, "next"), filepath.Join(dir, name)))
}

// newShop returns a database that publishes the table orders, and the statements that declare the connection pg to it,
// through a port that is "$port" in them.
func newShop(t *testing.T) (*testserver.PostgresDatabase, string) {
	postgres := testserver.SharedPostgres(t)
	db, login := postgres.NewDatabase(t), postgres.NewLogin(t)
	db.Exec(t, "CREATE TABLE orders (id int); CREATE PUBLICATION cdc FOR ALL TABLES; ALTER ROLE "+login.Name+" REPLICATION")
	return db, fmt.Sprintf(`CREATE SECRET pw AS '%s';
		CREATE CONNECTION pg TO POSTGRES (HOST '127.0.0.1', PORT $port, USER '%s', PASSWORD SECRET pw, DATABASE '%s');`,
		login.Password, login.Name, db.Name)
}

func through(port int, declarations string) string {
	return strings.Replace(declarations, "$port", fmt.Sprint(port), 1)
}

const hourlyShop = "CREATE SOURCE shop FROM POSTGRES CONNECTION pg FOR ALL TABLES WITH (CHECK INTERVAL = '1h')"

// topologyWith returns a topology file whose one table wants three replicas, and has these.
func topologyWith(voters string) string {
	return `version: 1
stores: [{id: 1, node: 1}, {id: 2, node: 2}, {id: 3, node: 3}]
objects: [{database: shop, table: orders, start: a, end: b}]
ranges: [{id: 1, start: a, end: b, voters: [` + voters + `]}]`
}

// rulesWith returns a rules file that gives the replicas of the cluster etl a concurrency.
func rulesWith(concurrency int) string {
	return fmt.Sprintf(`{version: 2, rules: [{contextKind: replica, parameters: {source_check_concurrency: %d},
  clauses: [{attribute: cluster_name, op: in, values: [etl]}]}]}`, concurrency)
}

func connectAs(t *testing.T, server *testserver.Plumbline, role string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), "postgres://"+role+"@"+server.Addr()+"/plumbline")
	must(t, err)
	t.Cleanup(func() { _ = conn.PgConn().Conn().Close() })
	return conn
}
