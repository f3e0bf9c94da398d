package drifttest

import (
	"fmt"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

// newMySQLPair has the source shop over the table orders, and returns a function that runs SQL upstream. With an
// authority, the user must show a certificate from it.
func newMySQLPair(t testing.TB, server *testserver.MySQL, authority *testserver.Authority) (p *pair, alter func(...string)) {
	t.Helper()
	p = newLonePair(t)
	db, login := server.NewDatabase(t), server.NewLogin(t)
	admin := db.Connect(t)
	alter = func(statements ...string) {
		for _, statement := range statements {
			_, err := admin.Execute(statement)
			p.must(err)
		}
	}
	alter(`CREATE TABLE orders (id int)`, `GRANT REFERENCES ON `+db.Name+`.* TO `+login.Name, `GRANT REPLICATION SLAVE ON *.* TO `+login.Name)
	options := fmt.Sprintf(`HOST '%s', PORT %d, USER '%s', PASSWORD SECRET pw`, testserver.Host, server.Port, login.Name)
	if authority != nil {
		alter(`ALTER USER ` + login.Name + ` REQUIRE X509`)
		options += `, SSL MODE verify_identity, ` + p.mutualTLS(authority)
	}
	p.exec(`CREATE SECRET pw AS '` + login.Password + `'; CREATE CONNECTION my TO MYSQL (` + options + `)`)
	p.exec(`CREATE SOURCE shop FROM MYSQL CONNECTION my FOR ALL TABLES ` + hourlyWithFollow)
	p.await(p.client, following, "true")
	return p, alter
}

// The real race is a few milliseconds wide. Here the change follows the first look, and is kept out of the log.
func TestASecondLookFindsWhatTheFirstWasTooEarlyFor(t *testing.T) {
	t.Parallel()
	const checkedAt = `SELECT schema_checked_at` + ofShop
	p, alter := newMySQLPair(t, testserver.SharedMySQL(t), nil)
	for range 10 { // a slow machine can make the change too late for the last look
		before := p.ask(p.client, checkedAt)
		alter(`ALTER TABLE orders COMMENT 'a hint'`)
		p.await(p.client, `SELECT schema_checked_at > '`+before+`'`+ofShop, "true")
		alter(`SET sql_log_bin = 0`, `ALTER TABLE orders ADD extra int`)
		for deadline := time.Now().Add(3 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			if p.ask(p.client, outdated) == "true" {
				return
			}
		}
		alter(`ALTER TABLE orders DROP extra`, `SET sql_log_bin = 1`)
	}
	t.Error("no second look found the change")
}

func TestMySQLOverTLSWithFoldedNamesAndAnOutage(t *testing.T) {
	t.Parallel()
	authority := testserver.NewAuthority(t)
	server := testserver.StartMySQL(t, testserver.MySQLOptions{TLS: authority.Server(t), LowerCaseTableNames: true})
	p, alter := newMySQLPair(t, server, authority)
	database := p.ask(p.client, `SELECT upper(schema_name) FROM mz_mysql_source_tables`)
	p.exec(`DROP SOURCE shop`)
	p.exec(`CREATE SOURCE shop FROM MYSQL CONNECTION my FOR TABLES ("` + database + `"."ORDERS") ` + hourlyWithFollow)
	p.exec(`ALTER SOURCE shop CHECK SCHEMA`)
	p.await(p.client, outdated, "false")
	alter(`ALTER TABLE ` + database + `.OrDeRs ADD extra int`)
	p.await(p.client, `SELECT string_agg(kind, ',') FROM mz_source_schema_changes`, "column_added")

	server.Stop(t)
	p.expectFailure(`ALTER SOURCE shop CHECK SCHEMA`, "connection refused")
	p.await(p.client, `SELECT status = 'stalled' AND schema_outdated`+ofShop, "true")
	server.Start(t)
	p.await(p.client, `SELECT status = 'running' AND error IS NULL`+ofShop, "true")
	server.Database(database).Exec(t, `ALTER TABLE orders DROP extra`)
	p.await(p.client, outdated, "false")
}
