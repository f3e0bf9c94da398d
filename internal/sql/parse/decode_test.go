package parse

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	pg "github.com/pganalyze/pg_query_go/v6"
	"github.com/pganalyze/pg_query_go/v6/parser"
	"google.golang.org/protobuf/proto"
)

// checkDecode reports whether text parses. If it does, decode must give the library's own tree.
func checkDecode(t *testing.T, text string) (parses bool) {
	t.Helper()
	if screen(text) != nil {
		return false
	}
	want, err := pg.Parse(text)
	if err != nil {
		return false
	}
	json, err := parser.ParseToJSON(text)
	if got, ok := decode(json); err != nil || !ok || !proto.Equal(got, want) {
		t.Errorf("%s\n got %v (%v, %v)\nwant %v", text, got, ok, err, want)
	}
	return true
}

func TestDecodesGoldenStatements(t *testing.T) {
	files, err := filepath.Glob("../../../sqltest/testdata/*/*.slt")
	if err != nil {
		t.Fatal(err)
	}
	parsed := 0
	for _, file := range files {
		script, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for record := range strings.SplitSeq(string(script), "\n\n") {
			_, body, _ := strings.Cut(record, "\n")
			if sql, _, _ := strings.Cut(body, "\n----"); checkDecode(t, sql) {
				parsed++
			}
		}
	}
	if parsed < 500 {
		t.Errorf("only %d statements parsed", parsed)
	}
}

func FuzzDecode(f *testing.F) {
	for _, text := range []string{
		"", "SELECT 1; SELECT 2",
		"SELECT DISTINCT 0, -1, -2147483647, 1.5, '', true, false, NULL, b'1', $1, a.*, x[:], f() OVER (ROWS 1 PRECEDING) FROM g() t, ONLY u",
		"SELECT 'é€😀<>&/\\\"\n\t\r\b\f\x01\x7f', E'\\u00e9\\x41', U&'\\+01F600' AS \"a\"\"\\b\"",
		"SET a = -1; SET a TO 'x', 1.5, on; SET TIME ZONE INTERVAL '1' HOUR; BEGIN READ ONLY; FETCH BACKWARD ALL c; MOVE -5 c",
		"COPY t (a) FROM STDIN WITH (FORMAT csv, HEADER, DELIMITER '', FORCE_NOT_NULL (a)); EXPLAIN (COSTS false, ANALYZE 0) SELECT",
		"CREATE TEMP TABLE t (a int[3] DEFAULT -1 REFERENCES u ON DELETE CASCADE, LIKE v INCLUDING ALL) ON COMMIT DROP",
		"CREATE FUNCTION f(a int) RETURNS int BEGIN ATOMIC SELECT 1; END; GRANT ALL ON t TO PUBLIC; DROP CAST (int AS text); VACUUM",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkDecode(t, text) })
}

func BenchmarkStatement(b *testing.B) {
	const text = "SELECT label, sum(price) FROM t JOIN v USING (label) WHERE label LIKE 'a%' GROUP BY 1 ORDER BY 2 DESC LIMIT 5"
	b.Run("json", func(b *testing.B) {
		for b.Loop() {
			if _, err := Statement(text); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("protobuf", func(b *testing.B) {
		for b.Loop() {
			if _, err := pg.Parse(text); err != nil {
				b.Fatal(err)
			}
		}
	})
}
