package drifttest

import (
	"strings"
	"testing"
)

// With an hour between checks, only the one at start-up can put these right.
func TestKillBeforeDuringAndAfterACheck(t *testing.T) {
	t.Parallel()
	p := newPair(t)
	gate := p.newGate()
	p.exec(shop + `WITH (CHECK INTERVAL '1h')`)

	p.alter(`ALTER TABLE orders ADD a int`)
	p.crash(nil)
	p.await(p.client, outdated, "true")

	p.alter(`ALTER TABLE orders DROP a`)
	open := gate.close()
	asking, ended := p.client, make(chan error)
	go func() {
		_, err := asking.Exec(t.Context(), `ALTER SOURCE shop CHECK SCHEMA`)
		ended <- err
	}()
	p.awaitCheckAt(gate)
	p.crash(open)
	if <-ended == nil {
		t.Error("a check that was never answered succeeded")
	}
	p.await(p.client, outdated, "false")

	// What a statement acknowledged is there after a kill, with no upstream to tell it again.
	p.alter(`ALTER TABLE orders DROP total`)
	for _, step := range [][2]string{{"CHECK", "true"}, {"ACCEPT", "false"}} {
		p.exec(`ALTER SOURCE shop ` + step[0] + ` SCHEMA`)
		open := gate.close()
		p.crash(nil)
		if got := p.ask(p.client, outdated); got != step[1] {
			t.Errorf("after %s and a kill, the flag is %s", step[0], got)
		}
		open()
	}
}

// crashAfterTheEvent makes a change, waits until the stream has delivered it and PostgreSQL has the acknowledgement, so
// that it can never be sent again, and kills the server before any check can see it.
func (p *pair) crashAfterTheEvent(gate *gate, change string) {
	p.await(p.client, following, "true")
	p.exec(`ALTER SOURCE shop CHECK SCHEMA`)
	open := gate.close()
	defer open()
	const fingerprint = `SELECT schema_fingerprint` + ofShop
	before := p.ask(p.client, fingerprint)
	p.alter(change + `; INSERT INTO orders DEFAULT VALUES`)
	end := p.ask(p.upstream, `SELECT pg_current_wal_flush_lsn()`)
	p.await(p.upstream, `SELECT bool_or(confirmed_flush_lsn >= '`+end+`') FROM pg_replication_slots WHERE database = current_database()`, "true")
	p.awaitCheckAt(gate)
	p.crash(nil)
	if after := p.ask(p.client, fingerprint); after != before {
		p.Fatal("the change was recorded before the kill, so this shows nothing")
	}
}

func TestKillAfterTheStreamEventWasConsumed(t *testing.T) {
	t.Parallel()
	p := newPair(t)
	gate := p.newGate()
	p.exec(shop + `WITH (CHECK INTERVAL '1h', FOLLOW)`)
	p.crashAfterTheEvent(gate, `ALTER TABLE orders DROP total`)
	p.await(p.client, outdated, "true")
	p.server.Kill(t)
	p.await(p.upstream, `SELECT count(*) FROM pg_replication_slots WHERE database = current_database()`, "0")
}

func TestAHungUpstreamStallsItsSourceAndNothingElse(t *testing.T) {
	t.Parallel()
	p := newPair(t)
	p.exec(`ALTER CONNECTION pg RENAME TO direct`)
	p.exec(`CREATE SOURCE other FROM POSTGRES CONNECTION direct FOR ALL TABLES`)
	gate := p.newGate()
	p.exec(`CREATE CLUSTER impatient`)
	p.exec(shop)
	p.exec(`ALTER SOURCE shop SET CLUSTER impatient`)
	p.exec(`ALTER CLUSTER impatient SET FEATURES (source_check_timeout = '100ms')`)
	defer gate.close()()
	if err := p.try(`ALTER SOURCE shop CHECK SCHEMA`); err == nil || !strings.Contains(err.Error(), "timed out after 100ms") {
		t.Errorf("got %v", err)
	}
	p.await(p.client, status, "stalled")

	p.exec(`ALTER SOURCE shop SET CLUSTER default`)
	p.exec(`ALTER SYSTEM SET source_check_timeout = '1h'`)
	p.exec(`ALTER SYSTEM SET source_check_concurrency = 1`)
	p.crash(nil)
	p.exec(`ALTER SOURCE other CHECK SCHEMA`)
	p.server.Stop(t)
	if strings.Contains(p.server.Log(), p.login.Password) {
		t.Error("the password is in the log")
	}
}
