package session_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	wire "github.com/jackc/pgx/v5/pgproto3"

	"github.com/plumbline-db/plumbline/internal/session"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

// A trip is the messages of one round trip, which ends at ReadyForQuery.
type trip []wire.FrontendMessage

func simple(sql string) trip { return trip{&wire.Query{String: sql}} }

func synced(groups ...trip) trip { return append(slices.Concat(groups...), &wire.Sync{}) }

func parse(name, sql string, oids ...uint32) trip {
	return trip{&wire.Parse{Name: name, Query: sql, ParameterOIDs: oids}}
}

func bind(portal, statement string, args ...string) trip {
	b := &wire.Bind{DestinationPortal: portal, PreparedStatement: statement}
	for _, arg := range args {
		b.Parameters = append(b.Parameters, []byte(arg))
	}
	return trip{b}
}

func describe(kind byte, name string) trip { return trip{&wire.Describe{ObjectType: kind, Name: name}} }
func execute(portal string, n uint32) trip { return trip{&wire.Execute{Portal: portal, MaxRows: n}} }

func extended(sql string, args ...string) trip {
	return slices.Concat(parse("", sql), bind("", "", args...), describe('P', ""), execute("", 0))
}

// copyIn sends data a few bytes at a time, then reads the table back and empties it.
func copyIn(options, data string) []trip {
	load := simple("COPY t " + options)
	for piece := range slices.Chunk([]byte(data), 3) {
		load = append(load, &wire.CopyData{Data: piece})
	}
	return []trip{append(load, &wire.CopyDone{}), simple("TABLE t; TRUNCATE t")}
}

// varied sends a query once for each literal.
func varied(format string, literals ...string) (trips []trip) {
	for _, literal := range literals {
		trips = append(trips, simple(fmt.Sprintf(format, literal)))
	}
	return trips
}

const (
	five         = "SELECT n FROM generate_series(1, 5) n"
	awkward      = `(VALUES (1, E'tab\t\\ "q", |\r\n\b'), (2, ''), (NULL, NULL), (3, '\.'), (4, 'NULL'))`
	binaryHeader = "PGCOPY\n\xff\r\n\x00\x00\x00\x00\x00\x00\x00\x00\x00"
)

var conversations = map[string][]trip{
	"empty": {simple(""), simple(" ; -- nothing"), synced(extended("")), synced(), simple("SELECT")},
	"templates": slices.Concat(
		[]trip{simple("INSERT INTO t VALUES (1, 'a'), (2, 'it''s'), (3, NULL); CREATE TEMP TABLE d AS SELECT date '2026-01-02' AS day")},
		varied("SELECT s FROM t WHERE n = %s", "1", "2", "3", "2147483648", "'2'", "'x'", "'99999999999'", "1.0", "-1", "1"),
		varied("SELECT n FROM t WHERE s = %sAND n > 0 AND n < nothing", "'a'", "'b'", "'a very long one'"),
		varied("SELECT n FROM t WHERE s = %s", "'a'", "'b'", "'it''s'", "'it'\n'''s'", "'longer than ten'", "''", "1"),
		varied("SELECT n = 1 FROM t WHERE n = %s GROUP BY ROLLUP (n, n = 1) ORDER BY 1", "1", "1", "2", "1"),
		varied("SELECT 6 / (n - 2) FROM t WHERE n = %s", "1", "3", "2", "1"),
		varied("SELECT count(*) FROM d WHERE day = %s", "'01/02/2026'", "'01/02/2026'", "'today'", "'never'"),
		[]trip{simple("SET datestyle = dmy"), simple("SELECT count(*) FROM d WHERE day = '01/02/2026'")},
		[]trip{simple("SELECT s FROM t WHERE n = $1 "), synced(extended("SELECT s FROM t WHERE n = $1 ", "2"))},
		[]trip{simple("DROP TABLE d, t; CREATE TEMP TABLE t AS SELECT '01' AS n, 5 AS s")},
		varied("SELECT s FROM t WHERE n = %s", "1", "'1'", "'01'"),
	),
	"positions": {
		simple("SELECT 'żółć'; SELECT 'é', nothing"), simple("SELECT 1; SELECT 'é' FROM FROM"),
		synced(extended("  /* é */ SELECT nothing")), simple("SELECT '\xff'"),
	},
	"describe": {
		synced(parse("s", "SELECT $1::int + $2, $3::varchar(4) AS v", 0, 20), describe('S', "s")),
		synced(parse("s", "SELECT 1")), synced(parse("", "BEGIN", 23), describe('S', "")),
		synced(parse("", "SHOW DateStyle"), describe('S', "")), synced(describe('S', "none")), synced(describe('P', "none")),
		simple("DEALLOCATE s"), synced(bind("", "s")), synced(bind("", "")),
	},
	"parameters": {
		synced(extended("SELECT $1::int, $2", "7", "x")), synced(extended("SELECT $1::int", "x")),
		synced(extended("SELECT $1::int")), synced(extended("SELECT $1::text", "a\x00")), synced(parse("", "SELECT $2::int")),
		simple("SELECT $1"),
		synced(parse("", "SELECT $1::int8, $2::text, $3::bool"), trip{&wire.Bind{
			ParameterFormatCodes: []int16{1, 0, 1}, Parameters: [][]byte{{0, 0, 0, 0, 0, 0, 1, 0}, {}, nil}, ResultFormatCodes: []int16{0, 1, 1},
		}}, describe('P', ""), execute("", 0)),
		synced(parse("", "SELECT 1, 2, 3"), trip{&wire.Bind{ResultFormatCodes: []int16{0, 1}}}),
	},
	"portals": {
		simple("BEGIN"),
		synced(parse("s", five), bind("a", "s"), bind("b", "s"), execute("a", 2), execute("b", 1)),
		synced(execute("a", 3), execute("a", 3), execute("a", 3)), simple("FETCH 2 b"), synced(execute("b", 0)),
		simple("SAVEPOINT s"), synced(bind("a", "s")), synced(execute("b", 0)), synced(extended("ROLLBACK TO s")),
		synced(trip{&wire.Close{ObjectType: 'P', Name: "a"}}, bind("a", "s"), execute("a", 1)),
		synced(extended("COMMIT")), synced(execute("a", 1)),
		synced(bind("a", "s"), execute("a", 1)), synced(execute("a", 1)),
		synced(extended("SET work_mem = 100"), execute("", 0)),
		synced(parse("", "SELECT 6 / (3 - n) FROM generate_series(1, 5) n"), bind("", ""), execute("", 1), execute("", 1), execute("", 1)),
	},
	"cursors": {
		simple("BEGIN"), synced(extended("DECLARE c CURSOR FOR "+five+" WHERE n > $1", "1")),
		synced(describe('P', "c"), execute("c", 1)), synced(extended("FETCH 2 c")), synced(extended("MOVE ALL c")),
		simple("DECLARE b BINARY CURSOR FOR " + five + "; FETCH b"), synced(extended("FETCH b")), simple("CLOSE b; CLOSE ALL; END"),
	},
	"pipeline": {
		synced(extended("INSERT INTO t VALUES (1)"), extended("SELECT nothing"), extended("INSERT INTO t VALUES (2)")),
		synced(extended("INSERT INTO t VALUES (3) RETURNING n"), extended("UPDATE t SET n = n + $1", "1"), extended("TABLE t")),
		synced(parse("add", "INSERT INTO t VALUES ($1)"), bind("a", "add", "5"), bind("b", "add", "6"), execute("b", 1), execute("a", 1)),
		synced(parse("", "DELETE FROM t RETURNING n"), bind("", ""), execute("", 1), extended("TABLE t")),
	},
	"reported settings": {
		simple("SET TIME ZONE 'Europe/Oslo'"), simple("SET TIME ZONE 'Europe/Oslo'"),
		simple("BEGIN; SET LOCAL DateStyle = 'SQL, DMY'; SET application_name = 'é'"), simple("COMMIT"),
		simple("BEGIN; SET IntervalStyle = iso_8601"), simple("SELECT nothing"), simple("COMMIT"),
		simple("SET client_min_messages = error; COMMIT"), simple("COMMIT"),
	},
	"notifications": {
		simple("LISTEN a; NOTIFY a, 'one'; NOTIFY a, 'one'; NOTIFY b; SELECT pg_notify('a', 'two')"),
		simple("BEGIN; NOTIFY a, 'kept'; SAVEPOINT s; NOTIFY a, 'undone'; ROLLBACK TO s"), simple("COMMIT"),
		simple("BEGIN; UNLISTEN *; NOTIFY a; ROLLBACK"), simple("NOTIFY a"), simple("UNLISTEN a; NOTIFY a"),
	},
	"copy out": {
		simple("COPY " + awkward + " TO STDOUT"), synced(extended("COPY " + awkward + " TO STDOUT (FORMAT binary)")),
		simple("COPY " + awkward + " TO STDOUT (DELIMITER '|', NULL 'NULL', HEADER)"),
		simple("COPY " + awkward + " TO STDOUT CSV HEADER"), simple("COPY " + awkward + " TO STDOUT CSV FORCE QUOTE *"),
		simple("COPY " + awkward + ` TO STDOUT (FORMAT csv, QUOTE '|', ESCAPE '\', NULL 'NULL', FORCE_QUOTE (column1))`),
		simple(`COPY (SELECT '\.') TO STDOUT CSV`), simple("COPY t TO STDOUT BINARY"),
		simple("INSERT INTO t VALUES (1); COPY t (s, n) TO STDOUT"), simple("COPY t (x) TO STDOUT"),
		simple("COPY (SELECT 1 / (2 - n) FROM generate_series(1, 3) n) TO STDOUT"),
		simple("COPY t TO STDOUT (FORMAT xml)"), simple("COPY t TO STDOUT (QUOTE '|')"), simple("COPY t TO STDOUT (DELIMITER 'a')"),
		simple("COPY t TO STDOUT (FORMAT binary, NULL 'x')"), simple("COPY t TO STDOUT (nothing)"),
	},
	"copy in": slices.Concat(
		copyIn("FROM STDIN", "1\ta\\tb\\\\\\101\\x42\\q\\\nc\n2\t\\N\n\\N\t\n\\.\nignored"),
		copyIn("(n) FROM STDIN", "1\r\n2\r\n3"),
		copyIn("FROM STDIN CSV HEADER", "n,s\n1,\"a\"\"b,\nc\"d\n2,\n3,\"\"\n"),
		copyIn(`FROM STDIN (FORMAT csv, ESCAPE '\', HEADER match)`, "n,s\n1,\"a\\\"b\\\\\"\n2,\"\\x\"\n"),
		copyIn("FROM STDIN (FORMAT csv, FORCE_NOT_NULL (s), FORCE_NULL (n))", "\"\",\n"),
		copyIn("FROM STDIN BINARY", binaryHeader+"\x00\x02\x00\x00\x00\x04\x00\x00\x00\x07\xff\xff\xff\xff\xff\xff"),
		copyIn("FROM STDIN BINARY", binaryHeader+"\x00\x02\x00\x00\x00\x04\x00"),
		copyIn("FROM STDIN BINARY", binaryHeader+"\x00\x01"), copyIn("FROM STDIN BINARY", "1,2\n"),
		copyIn("FROM STDIN (HEADER match)", "n\tother\n"),
		copyIn("FROM STDIN", "1\ta\n2\n"), copyIn("FROM STDIN", "1\ta\tb\n"), copyIn("FROM STDIN", "x\ta\n"),
		copyIn("FROM STDIN", "1\ta\n2\tb\rc\n"), copyIn("FROM STDIN", "1\t\\377\n"), copyIn("FROM STDIN CSV", "1,\"open"),
		copyIn("FROM STDIN", "1\tmuch too long for it\n"), copyIn("FROM STDIN", "1\ta\n1\tb\n"),
		[]trip{append(simple("COPY t FROM STDIN"), &wire.CopyData{Data: []byte("1\ta\n")}, &wire.CopyFail{Message: "no"}), simple("TABLE t")},
	),
}

// TestProtocolMatchesPostgres has each conversation with both servers, and compares every message but errors' wording.
func TestProtocolMatchesPostgres(t *testing.T) {
	postgres, f := testserver.Judge(t).NewDatabase(t), newFixture(t, session.Limits{})
	for name, trips := range conversations {
		t.Run(name, func(t *testing.T) {
			judge, ours := connect(t, postgres.URL()), connect(t, f.url(""))
			for _, c := range []client{judge, ours} {
				c.want("CREATE TEMP TABLE t (n int UNIQUE, s varchar(10) DEFAULT 'none')", "")
				must(t, c.Conn().SetDeadline(time.Now().Add(patience)))
			}
			for i, messages := range trips {
				if want, got := judge.exchange(messages), ours.exchange(messages); got != want {
					t.Errorf("round trip %d, which begins %+v:\n got %s\nwant %s", i, messages[0], got, want)
				}
			}
		})
	}
}

func (c client) exchange(messages trip) string {
	frontend := c.Frontend()
	for _, m := range messages {
		frontend.Send(m)
	}
	must(c.t, frontend.Flush())
	var seen []string
	for {
		m, err := frontend.Receive()
		must(c.t, err)
		seen = append(seen, summarise(m))
		if _, last := m.(*wire.ReadyForQuery); last {
			// The order in which settings are reported means nothing.
			if i := slices.IndexFunc(seen, func(s string) bool { return strings.HasPrefix(s, "&{ParameterStatus") }); i >= 0 {
				slices.Sort(seen[i : len(seen)-1])
			}
			return strings.Join(seen, " ")
		}
	}
}

func summarise(message wire.BackendMessage) string {
	switch m := message.(type) {
	case *wire.ErrorResponse:
		return fmt.Sprintf("%s(%s at %d)", m.Severity, m.Code, m.Position)
	case *wire.NoticeResponse:
		return fmt.Sprintf("%s(%s)", m.Severity, m.Code)
	case *wire.NotificationResponse:
		m.PID = 0
	case *wire.ParameterStatus:
		return fmt.Sprintf("&{ParameterStatus %s=%s}", m.Name, m.Value)
	case *wire.RowDescription:
		for i := range m.Fields {
			m.Fields[i].TableOID = min(m.Fields[i].TableOID, 1)
		}
	}
	encoded, _ := message.Encode(nil)
	return fmt.Sprintf("%c%q", encoded[0], encoded[5:])
}
