package mysql

import (
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sources"
)

func TestFollower(t *testing.T) {
	f := newFixture(t, testserver.SharedMySQL(t))
	elsewhere := newFixture(t, f.db.Server)
	f.exec("GRANT REFERENCES ON $db.* TO $user", "CREATE TABLE t (id int, doc json)", "INSERT INTO t VALUES (0, NULL)")
	must(t, f.create())
	expectError(t, f.checker.Follow(t.Context(), func(sources.Event) { t.Error("an event without the privilege") }), "permission denied to read the binary log")
	f.exec("GRANT REPLICATION SLAVE ON *.* TO $user")
	await := f.follow()
	compress := "SET SESSION binlog_transaction_compression = ON"
	if f.db.Server.MariaDB {
		compress = "DO 0" // it has no such setting for one session
	}
	// Each step ends with one more row, which shows that the stream has been read that far.
	const row = "INSERT INTO t (id) VALUES (9)"
	var want tally
	for _, step := range []struct {
		name    string
		run     func()
		hints   int
		updates int64
	}{
		{"a table's first rows", func() {}, 1, 0},
		{"writes", func() {
			f.exec("INSERT INTO t VALUES (1, '{}'), (2, '[]')", "UPDATE t SET id = id + 2 WHERE id IN (1, 2)", "DELETE FROM t WHERE id = 3")
		}, 0, 5},
		{"a compressed transaction", func() { f.exec(compress, "INSERT INTO t VALUES (5, JSON_ARRAY(REPEAT('x', 5000)))") }, 0, 1},
		{"a new log file", func() { f.exec("FLUSH BINARY LOGS") }, 0, 0},
		{"another schema", func() { elsewhere.exec("CREATE TABLE t (id int) COMMENT 'a '' ; /* \\\\'", "INSERT INTO t VALUES (1)") }, 0, 0},
		{"DDL after a comment", func() { f.exec("/* tool */ alter TABLE t COMMENT 'x'") }, 1, 0},
		{"DDL from another schema", func() { elsewhere.exec("ALTER TABLE " + f.db.Name + ".t COMMENT 'y'") }, 1, 0},
		{"DDL that is not logged", func() { f.exec("SET sql_log_bin = 0", "ALTER TABLE t ADD c int") }, 1, 0},
	} {
		step.run()
		f.exec(row)
		want.hints, want.updates = want.hints+step.hints, want.updates+step.updates+1
		if got := await(step.name, func(seen tally) bool { return seen.updates >= want.updates }); got.hints != want.hints || got.updates != want.updates {
			t.Fatalf("%s: got %d hints and %d updates, want %d and %d", step.name, got.hints, got.updates, want.hints, want.updates)
		}
	}
	f.checker.follows = true
	f.expect("t column_added c additive")
	await("the server's count of transactions", func(seen tally) bool { return seen.committed > 0 && seen.committed == f.checker.executed.Load() })
	f.endSessions()
	await("the failure", func(seen tally) bool { return seen.err != nil })
}

func TestCountingTransactions(t *testing.T) {
	if got := countMySQLTransactions("3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5:7:tag:1-2,\n00000000-0000-0000-0000-000000000001:3"); got != 9 {
		t.Errorf("got %d of MySQL's, want 9", got)
	}
	if got := countMariaDBTransactions("0-1-100,7-2-5"); got != 105 {
		t.Errorf("got %d of MariaDB's, want 105", got)
	}
	if got := countMySQLTransactions("") + countMariaDBTransactions(""); got != 0 {
		t.Errorf("got %d of none", got)
	}
}
