package servetest

import (
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/internal/testserver/fakekafka"
)

func TestFlagsLimitStatements(t *testing.T) {
	t.Parallel()
	server := start(t, "--max-sql-depth", "500", "--max-json-depth", "32", "--max-prepared-statements", "2", "--max-cursors", "2",
		"--max-total-memory", "4MiB", "--max-message-size", "64KiB")
	repeated := func(format string) func(int) string {
		return func(n int) (script string) {
			for i := range n {
				script += fmt.Sprintf(format, i)
			}
			return script
		}
	}
	for _, limit := range []struct {
		script         func(n int) string
		within, beyond int
		code, words    string
	}{
		{func(n int) string { return "SELECT 1" + strings.Repeat("+1", n) }, 200, 300, "54001", "500 tokens"},
		{func(n int) string { return "SELECT '" + strings.Repeat("[", n) + strings.Repeat("]", n) + "'::jsonb" }, 32, 33, "54001", "32 levels"},
		{repeated("PREPARE p%d AS SELECT 1;"), 2, 3, "53400", "may have 2"},
		{repeated("DECLARE c%d CURSOR FOR SELECT 1;"), 2, 3, "53400", "may have 2"},
		{func(n int) string {
			return fmt.Sprintf("SELECT repeat('x', 1000) || n FROM generate_series(1, %d) n ORDER BY 1", n)
		},
			100, 10000, "53200", "--max-total-memory"},
		{func(n int) string { return "SELECT 1 --" + strings.Repeat("x", n) }, 63 << 10, 65 << 10, "08P01", "65536"},
	} {
		wantRefusal(t, execute(t, server.Connect(t), limit.script(limit.beyond)), limit.code, limit.words)
		must(t, execute(t, server.Connect(t), limit.script(limit.within)))
	}
}

func TestClientsThatStallFreeTheirSeatsAndMemory(t *testing.T) {
	t.Parallel()
	server := start(t, "--max-connections", "2", "--write-timeout", "1s", "--max-total-memory", "4MiB")
	const fill = "CREATE TEMP TABLE t AS SELECT repeat('x', 1000) || n FROM generate_series(1, 2500) n"
	seat := func() (conn *pgx.Conn) {
		testserver.Await(t, "a seat", func() bool {
			conn, _ = pgx.Connect(t.Context(), server.URL())
			return conn != nil
		})
		// This also keeps the collector from closing a connection that is done with, which would free its seat.
		t.Cleanup(func() { _ = conn.PgConn().Conn().Close() })
		return conn
	}
	deaf, other := seat(), seat()
	_, err := pgx.Connect(t.Context(), server.URL())
	wantRefusal(t, err, "53300", "")
	must(t, execute(t, deaf, fill))
	wantRefusal(t, execute(t, other, fill), "53200", "")

	deaf.PgConn().Frontend().Send(&pgproto3.Query{String: "SELECT repeat('x', 100000) FROM generate_series(1, 1000000)"})
	must(t, deaf.PgConn().Frontend().Flush())
	await(t, other, "SELECT count(*) FROM pg_stat_activity", "1")
	next := seat()
	must(t, execute(t, next, fill))

	next.PgConn().Frontend().Send(&pgproto3.Query{String: "SELECT pg_sleep(3600)"})
	must(t, next.PgConn().Frontend().Flush())
	await(t, other, "SELECT count(*) FROM pg_stat_activity WHERE query = 'SELECT pg_sleep(3600)'", "1")
	must(t, next.PgConn().Conn().Close())
	must(t, execute(t, seat(), fill))
}

func TestFlagsLimitTime(t *testing.T) {
	t.Parallel()
	server := start(t, "--auth-timeout", "2s", "--idle-in-transaction-timeout", "50ms")
	conn := server.Connect(t)
	must(t, execute(t, conn, "BEGIN"))
	_, err := conn.WaitForNotification(t.Context())
	wantRefusal(t, err, "25P03", "")

	silent, err := net.Dial("tcp", server.Addr())
	must(t, err)
	defer func() { _ = silent.Close() }()
	must(t, silent.SetDeadline(time.Now().Add(9*time.Second))) // short of the default
	_, err = io.ReadAll(silent)
	must(t, err)
}

func TestFlagsLimitUpstreams(t *testing.T) {
	t.Parallel()
	server := start(t, "--max-upstream-reply", "1MiB", "--max-registry-reply", "1MiB", "--max-schema-depth", "2")
	conn, broker, registry := server.Connect(t), fakekafka.StartBroker(t), fakekafka.StartRegistry(t, nil)
	db, connection := newShop(t)
	broker.AddTopics(t, "clicks")
	registry.Register(t, "clicks-value", fakekafka.Avro("id long"))
	must(t, execute(t, conn, through(db.Server.Port, connection)+hourlyShop+fmt.Sprintf(`;
		CREATE CONNECTION k TO KAFKA (BROKER '%s', SECURITY PROTOCOL PLAINTEXT);
		CREATE CONNECTION csr TO CONFLUENT SCHEMA REGISTRY (URL '%s');
		CREATE SOURCE clicks FROM KAFKA CONNECTION k (TOPIC 'clicks') FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION csr`,
		broker.Addr(), registry.URL)))
	const checkShop, checkClicks = "ALTER SOURCE shop CHECK SCHEMA", "ALTER SOURCE clicks CHECK SCHEMA"

	db.Exec(t, `DO $$BEGIN FOR i IN 1..12 LOOP EXECUTE format('CREATE TABLE wide%s (%s)', i,
		(SELECT string_agg(repeat('c', 59) || n || ' int', ',') FROM generate_series(1, 1500) n)); END LOOP; END$$`)
	wantRefusal(t, execute(t, conn, checkShop), "08006", "larger than 1 MiB, which --max-upstream-reply allows")
	db.Exec(t, `DO $$BEGIN FOR i IN 1..12 LOOP EXECUTE 'DROP TABLE wide' || i; END LOOP; END$$`)
	must(t, execute(t, conn, checkShop))

	registry.Register(t, "clicks-value", fakekafka.Avro(`{"name": "id", "type": "long", "doc": "`+strings.Repeat("x", 1<<20)+`"}`))
	wantRefusal(t, execute(t, conn, checkClicks), "08006", "--max-registry-reply")

	registry.Register(t, "clicks-value", fakekafka.Avro(
		`{"name": "id", "type": {"type": "array", "items": {"type": "array", "items": {"type": "array", "items": {"type": "record", "name": "R", "fields": [{"name": "n", "type": "int"}]}}}}}`))
	must(t, execute(t, conn, checkClicks))
	if got := ask(t, conn, "SELECT kind || ' ' || new_value FROM mz_source_schema_changes"); !strings.HasPrefix(got, "schema_unreadable") || !strings.Contains(got, "--max-schema-depth") {
		t.Errorf("a schema that is too deep gave %s", got)
	}
}
