package sqltest_test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/plumbline-db/plumbline/sqltest"
)

const staleScript = `# kept
query colnames
SELECT 'é' AS a, 'in ${place}' AS b
# kept too

statement count 5
SELECT 1

hash-threshold 1

query II
SELECT 1, 2
----
stale

statement error
SELECT 1/0
----

query
SELECT 1/0
----
1
`

const freshScript = `# kept
query colnames
SELECT 'é' AS a, 'in ${place}' AS b
----
a | b
é | in ${place}
# kept too

statement count 1
SELECT 1

hash-threshold 1

query II
SELECT 1, 2
----
2 values hashing to 6ddb4095eb719e2a9f0a3f95677d24e0

statement error
SELECT 1/0
----
ERROR 22012: division by zero

query
SELECT 1/0
----
1
`

func TestRewriteChangesOnlyResults(t *testing.T) {
	t.Parallel()
	for name, saved := range map[string]struct {
		encoding encoding.Encoding
		newline  string
	}{
		"plain":        {encoding.Nop, "\n"},
		"BOM and CRLF": {unicode.UTF8BOM, "\r\n"},
		"UTF-16":       {unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "\r\n"},
	} {
		save := func(text string) string {
			encoded, err := saved.encoding.NewEncoder().String(strings.ReplaceAll(text, "\n", saved.newline))
			must(t, err)
			return encoded
		}
		stale, fresh := save(staleScript), save(freshScript)
		path := writeScript(t, stale)
		options := sqltest.Options{URL: postgresURL(t), Rewrite: true}.With(sqltest.Extensions{Variables: map[string]string{"place": "Bergen"}})
		for _, rewritten := range []int{4, 0} {
			report, err := sqltest.RunFile(t.Context(), path, options)
			must(t, err)
			if report.Rewritten != rewritten || len(report.Failures) != 1 {
				t.Errorf("%s: got %+v, want %d rewritten and the last record failing", name, report, rewritten)
			}
			if got, err := os.ReadFile(path); string(got) != fresh {
				t.Errorf("%s: got %v and\n%s", name, err, got)
			}
		}
	}
}

// A second name for the old file shows whether it was written in place, where a full disk would have cut it short.
func TestRewriteReplacesTheFileWhole(t *testing.T) {
	t.Parallel()
	const stale, fresh = "query\nSELECT 1\n----\n2\n", "query\nSELECT 1\n----\n1\n"
	path := writeScript(t, stale)
	must(t, os.Link(path, path+".old"))
	must(t, os.Symlink(path, path+".link"))
	_, err := sqltest.RunFile(t.Context(), path+".link", sqltest.Options{URL: postgresURL(t), Rewrite: true})
	must(t, err)
	for name, want := range map[string]string{path: fresh, path + ".old": stale} {
		if got, err := os.ReadFile(name); string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
}
