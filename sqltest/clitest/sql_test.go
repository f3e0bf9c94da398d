package clitest

import (
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

func TestSQL(t *testing.T) {
	s := newShell(t)
	server := testserver.StartPlumbline(t, testserver.PlumblineOptions{Password: secret})
	s = s.with("PLUMBLINE_URL=postgres://plumbline@"+server.Addr()+"/plumbline", "PLUMBLINE_PASSWORD="+secret)

	const script = `SET application_name = x; SELECT 10 AS n, NULL AS z, '' AS e, E'a\nb,"' AS t, true AS b, '{"a": 1}'::jsonb AS j, '日本' AS n;
		SELECT 1 AS none WHERE false`
	s.exits(0, "sql", "-c", script).prints(`SET
  n | z | e | t   | b | j        | n
----+---+---+-----+---+----------+------
 10 |   |   | a  +| t | {"a": 1} | 日本
    |   |   | b," |   |          |
(1 row)
 none
------
(0 rows)
`)
	s.exits(0, "sql", "--format", "csv", "-c", script).prints("n,z,e,t,b,j,n\n10,,\"\",\"a\nb,\"\"\",t,\"{\"\"a\"\": 1}\",日本\nnone\n")
	s.with("PLUMBLINE_FORMAT=json", "PLUMBLINE_FILE=overruled.sql").exits(0, "sql", "-c", script).prints(`[
  {"n": 10, "z": null, "e": "", "t": "a\nb,\"", "b": true, "j": {"a":1}, "n_2": "日本"}
]
[]
`)
	s.reading("7\n").exits(0, "sql", "-c", "CREATE TEMP TABLE t (n int)", "-c", "COPY t FROM STDIN; COPY t TO STDOUT; DROP ROLE IF EXISTS r").
		prints("CREATE TABLE\nCOPY 1\n7\nDROP ROLE\n").complains(`NOTICE: role "r" does not exist`)

	s.reading("\uFEFFCREATE CLUSTER a;\r\nSELECT 1 / 0;\r\nCREATE CLUSTER b").exits(1, "sql").prints("CREATE CLUSTER\n").
		complains("ERROR: division by zero (SQLSTATE 22012)\nIn the statement that starts on line 2.")
	s.write("script.sql", "\nSELECT 'é', nope")
	s.exits(1, "sql", "-f", "script.sql").complains("LINE 2: SELECT 'é', nope\n" + strings.Repeat(" ", 20) + "^\n")
	s.exits(1, "sql", "-c", "CREATE SECRET s AS "+secret).complains("LINE 1, COLUMN 20")
	s.exits(2, "sql", "-c", "SELECT pg_terminate_backend(pg_backend_pid())").complains("57P01")
	s.exits(2, "sql", "--url", "postgres://u:a/"+secret+"@"+server.Addr(), "-c", "SELECT 1").complains("percent-encode")

	s.write("one.slt", "query\nSELECT count(*) FROM mz_clusters\n----\n2\n")
	s.exits(0, "slt", "one.slt").mentions("1 passed")
	s.exits(2, "slt", "--url", "postgres://127.0.0.1:1/"+secret+"@"+server.Addr(), "one.slt").complains("percent-encode")
}
