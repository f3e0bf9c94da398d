package session_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/session"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func TestStartupParameters(t *testing.T) {
	f := newFixture(t, session.Limits{})
	options := url.QueryEscape(`-c search_path=a,\ b --statement-timeout=1h -cDateStyle=German`)
	c := f.connect("DateStyle=SQL&client_encoding='utf-8'&options=" + strings.ReplaceAll(options, "+", "%20"))
	c.want("SET search_path = other; RESET ALL; SELECT current_setting('search_path'), current_setting('statement_timeout')", "a, b,1h")
	for name, want := range map[string]string{
		"DateStyle": "SQL, DMY", "client_encoding": "UTF8", "server_version": "15.0", "TimeZone": "UTC", "integer_datetimes": "on",
		"standard_conforming_strings": "on", "session_authorization": "plumbline", "is_superuser": "on",
	} {
		if got := c.ParameterStatus(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	c.want("SELECT version() LIKE 'PostgreSQL 15.0 (plumbline test) %'", "t")

	for options, code := range map[string]string{
		"dbname=other": "3D000", "user=nobody": "28000", "nothing=1": "42704", "TimeZone=Mars": "22023",
		"options=-x": "42601", "client_encoding=LATIN1": "0A000", "replication=database": "0A000",
	} {
		_, err := pgconn.Connect(t.Context(), f.url(options))
		wantCode(t, err, code)
	}
}

func TestPasswords(t *testing.T) {
	f := newFixture(t, session.Limits{})
	_, err := roles.Credentials(f.catalog.Snapshot(), "plumbline", &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)})
	if !sqlerr.Is(err, sqlerr.InvalidAuthorization) {
		t.Errorf("a remote client of a server without passwords got %v", err)
	}

	must(t, roles.Bootstrap(f.catalog, "first"))
	admin := f.connect("password=first")
	admin.want("CREATE ROLE bi PASSWORD 'second'; CREATE ROLE bare; CREATE ROLE parked NOLOGIN PASSWORD 'third'", "")
	for options, code := range map[string]string{
		"password=second": "28P01", "user=bare&password=first": "28P01", "user=nobody&password=first": "28P01",
		"user=parked&password=wrong": "28P01", "user=parked&password=third": "28000",
	} {
		_, err := pgconn.Connect(t.Context(), f.url(options))
		wantCode(t, err, code)
	}
	if s := f.catalog.Snapshot(); roles.Authenticate(s, "bi", "second") == nil || roles.Authenticate(s, "bi", "first") != nil ||
		roles.Authenticate(s, "parked", "third") != nil || roles.Authenticate(s, "bare", "") != nil {
		t.Error("Authenticate disagrees with logging in")
	}

	reader := f.connect("user=bi&password=second")
	admin.want("DROP ROLE bi; CREATE ROLE bi SUPERUSER", "")
	reader.fails("SELECT 1", "28000")

	must(t, roles.Bootstrap(f.catalog, ""))
	f.connect("password=first")
	must(t, roles.Bootstrap(f.catalog, "reset"))
	f.connect("password=reset")
}

func TestSecretsStayOutOfRelations(t *testing.T) {
	f := newFixture(t, session.Limits{})
	c, watcher := f.connect(""), f.connect("")
	_, err := c.Prepare(t.Context(), "p", "ALTER ROLE plumbline PASSWORD 'hunter2'", nil)
	must(t, err)
	c.want("SELECT statement FROM pg_prepared_statements", "ALTER ROLE <redacted>")
	for _, sql := range []string{"ALTER ROLL x PASSWORD 'hunter2'", "CREATE GROUP x PASSWORD 'hunter2'", "CREATE ROLE x PASSWORD 'hunter2' CREATEDB"} {
		if _, err := c.try(sql); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", sql, err)
		}
		watcher.want("SELECT count(*) FROM pg_stat_activity WHERE query LIKE '%hunter' || '2%'", "0")
	}
}

func TestSignals(t *testing.T) {
	f := newFixture(t, session.Limits{})
	victim, admin := f.connect("application_name=victim"), f.connect("")
	const ofVictim = " FROM pg_stat_activity WHERE application_name = 'victim'"
	victim.want("BEGIN; DECLARE c CURSOR FOR SELECT pg_sleep(n) FROM (VALUES (0), (600)) v(n); MOVE 0 c", "")
	admin.want("SELECT state, pid"+ofVictim, fmt.Sprintf("idle in transaction,%d", victim.PID()))

	done := make(chan error)
	go func() { done <- victim.Exec(t.Context(), "FETCH 2 c").Close() }()
	admin.eventually("SELECT state, query"+ofVictim, "active,FETCH 2 c")
	admin.want("SELECT pg_cancel_backend(pid)"+ofVictim, "t")
	wantCode(t, <-done, "57014")
	admin.eventually("SELECT state"+ofVictim, "idle in transaction (aborted)")

	admin.want("SELECT pg_terminate_backend(pid, 60000)"+ofVictim, "t")
	admin.want("SELECT count(*)"+ofVictim, "0")
	wantCode(t, victim.awaitEnd(), "57P01")
	admin.want("SELECT pg_cancel_backend(0)", "f")
	admin.fails("SELECT pg_cancel_backend(pg_backend_pid())", "57014")
}

func TestListenersHearTheServerAndEachOther(t *testing.T) {
	f := newFixture(t, session.Limits{})
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	listener, err := pgx.Connect(ctx, f.url(""))
	must(t, err)
	defer func() { _ = listener.Close(ctx) }()
	_, err = listener.Exec(ctx, "LISTEN plumbline; LISTEN chat")
	must(t, err)

	sender := f.connect("")
	f.hub.Publish("unheard", "no")
	f.hub.Publish(session.ServerChannel, "{}")
	sender.want("NOTIFY chat, 'hello'", "")
	for _, want := range []pgconn.Notification{{Channel: "plumbline", Payload: "{}"}, {PID: sender.PID(), Channel: "chat", Payload: "hello"}} {
		if got, err := listener.WaitForNotification(ctx); err != nil || *got != want {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	}
}

// A text that comes a third time is answered by a cached plan, which must not show.
func TestRepeatedQueriesStayFresh(t *testing.T) {
	f := newFixture(t, session.Limits{})
	c, other := f.connect(""), f.connect("")
	thrice := func(sql, want string) {
		t.Helper()
		for range 3 {
			c.want(sql, want)
		}
	}
	other.want("CREATE VIEW v AS SELECT count(*) AS n FROM mz_roles", "")
	thrice("TABLE v", "1")
	other.want("CREATE ROLE another", "")
	thrice("TABLE v", "2")
	other.want("CREATE OR REPLACE VIEW v AS SELECT 7::bigint AS n, 'wider' AS s", "")
	thrice("TABLE v", "7,wider")
	c.want("BEGIN; CREATE TEMP TABLE v AS SELECT 'shadow'; TABLE v", "shadow")
	thrice("TABLE v", "shadow")
	c.want("ROLLBACK", "")
	thrice("TABLE v", "7,wider")
	c.want("SET search_path = ''", "")
	c.fails("TABLE v", "42P01")

	thrice("SELECT 'now'::timestamptz = now()", "t")
	thrice("SELECT extract(month FROM date '01/02/2026')", "1")
	c.want("SET datestyle = dmy", "")
	thrice("SELECT extract(month FROM date '01/02/2026')", "2")
}

func TestLocal(t *testing.T) {
	local, err := newFixture(t, session.Limits{}).handler.Local(roles.FirstName)
	must(t, err)
	defer local.Close()
	var notices []string
	local.Notice = func(severity string, notice *sqlerr.Error) { notices = append(notices, severity+": "+notice.Message) }

	const script = "CREATE TEMP TABLE t AS SELECT 'é' AS s, NULL::int AS n;\nDROP ROLE IF EXISTS x;\nSELECT nothing; DROP TABLE t"
	e, _ := errors.AsType[*sqlerr.Error](local.Exec(t.Context(), script))
	if e == nil || !strings.HasPrefix(script[e.Position-1:], "nothing") || len(notices) != 1 {
		t.Fatalf("got %+v after %q", e, notices)
	}
	result, err := local.Query(t.Context(), "SELECT s || $1, n FROM t", "!")
	must(t, err)
	if row := result.Rows[0]; *row[0] != "é!" || row[1] != nil || result.Columns[1].Name != "n" {
		t.Errorf("got %+v", result)
	}
	if err := local.Exec(t.Context(), "COPY t TO STDOUT"); !sqlerr.Is(err, sqlerr.FeatureNotSupported) {
		t.Errorf("got %v", err)
	}
}
