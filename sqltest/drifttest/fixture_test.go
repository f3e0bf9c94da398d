package drifttest

import (
	"fmt"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

// A pair is a Plumbline server with the connection pg to a database of its own, which publishes the table orders.
type pair struct {
	testing.TB
	server           *testserver.Plumbline
	db               *testserver.PostgresDatabase
	login            testserver.Login
	client, upstream *pgx.Conn
}

func newPair(t testing.TB) *pair {
	t.Helper()
	postgres := testserver.SharedPostgres(t)
	p := &pair{TB: t, db: postgres.NewDatabase(t), login: postgres.NewLogin(t)}
	p.upstream = p.db.Connect(t)
	p.alter("ALTER ROLE " + p.login.Name + " REPLICATION; " + published)
	p.server = testserver.StartPlumbline(t, testserver.PlumblineOptions{})
	p.client = p.server.Connect(t)
	p.exec(fmt.Sprintf("CREATE SECRET pw AS '%s'", p.login.Password))
	p.connectThrough(postgres.Port)
	return p
}

// newLonePair has no connection yet.
func newLonePair(t testing.TB) *pair {
	t.Helper()
	server := testserver.StartPlumbline(t, testserver.PlumblineOptions{})
	return &pair{TB: t, server: server, client: server.Connect(t)}
}

func (p *pair) connectThrough(port int) {
	p.exec(fmt.Sprintf(`CREATE OR REPLACE CONNECTION pg TO POSTGRES
		(HOST '%s', PORT %d, USER '%s', PASSWORD SECRET pw, DATABASE '%s', SSL MODE disable)`, testserver.Host, port, p.login.Name, p.db.Name))
}

func (p *pair) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *pair) try(sql string) error {
	_, err := p.client.Exec(p.Context(), sql)
	return err
}

func (p *pair) exec(sql string) {
	p.Helper()
	p.must(p.try(sql))
}

func (p *pair) alter(sql string) {
	p.Helper()
	_, err := p.upstream.Exec(p.Context(), sql)
	p.must(err)
}

func (p *pair) ask(conn *pgx.Conn, sql string) (answer string) {
	p.Helper()
	p.must(conn.QueryRow(p.Context(), "SELECT coalesce(("+sql+")::text, 'NULL')").Scan(&answer))
	return answer
}

func (p *pair) await(conn *pgx.Conn, sql, want string) {
	p.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		got := p.ask(conn, sql)
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			p.Fatalf("%s: still %s, want %s", sql, got, want)
		}
	}
}

// crash is kill -9, then whileDown if there is one, then a start.
func (p *pair) crash(whileDown func()) {
	p.server.Kill(p)
	if whileDown != nil {
		whileDown()
	}
	p.server.Start(p)
	p.client = p.server.Connect(p)
}

const (
	ofShop    = ` FROM mz_source_statistics JOIN mz_source_statuses USING (id) WHERE name = 'shop'`
	outdated  = `SELECT schema_outdated` + ofShop
	status    = `SELECT status` + ofShop
	following = `SELECT offset_committed IS NOT NULL` + ofShop
	published = `CREATE TABLE orders (id int, total int); CREATE PUBLICATION cdc FOR ALL TABLES`
	shop      = `CREATE SOURCE shop FROM POSTGRES CONNECTION pg (PUBLICATION 'cdc') FOR ALL TABLES `

	hourlyWithFollow = `WITH (CHECK INTERVAL '1h', FOLLOW)`
)
