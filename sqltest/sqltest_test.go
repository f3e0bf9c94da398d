package sqltest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sqltest"
)

func writeScript(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "case.slt")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func postgresURL(t *testing.T) string {
	t.Helper()
	return testserver.SharedPostgres(t).URL("postgres")
}

func TestEveryKindOfRecordPasses(t *testing.T) {
	t.Parallel()
	for _, extended := range []bool{false, true} {
		url := testserver.SharedPostgres(t).NewDatabase(t).URL()
		report, err := sqltest.RunFile(t.Context(), "testdata/format.slt", sqltest.Options{URL: url, Extended: extended})
		must(t, err)
		if report.Passed != 24 || report.Skipped != 3 || len(report.Failures) != 0 {
			t.Errorf("extended=%t: %+v", extended, report)
		}
	}
}

// TestStage drives a golden file's upstreams and files, with PostgreSQL as the main connection.
func TestStage(t *testing.T) {
	t.Parallel()
	const path = "testdata/stage.slt"
	plumbline := testserver.NewPlumbline(t, testserver.PlumblineOptions{})
	options := sqltest.Options{URL: postgresURL(t)}.With(newStage(t, path, plumbline).extensions)
	mustPass(t, path, options)

	files := plumbline.Options.FilesDir
	if got, want := strings.Join(append(plumbline.Options.Args, plumbline.Options.Env...), " "), "--init "+files+"/b.sql A=b c"; got != want {
		t.Errorf("got arguments and environment %q, want %q", got, want)
	}
	if names, err := filepath.Glob(files + "/*"); err != nil || len(names) != 1 || filepath.Base(names[0]) != "b.sql" {
		t.Errorf("got files %v, %v; want only b.sql", names, err)
	}
}

func TestWrongOutcomesFail(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		"statement ok\nSELECT 1/0":                                                      "ERROR 22012: division by zero",
		"statement error\nSELECT 1":                                                     "got success with no error",
		"statement error (42601)\nSELECT 1/0":                                           "expected error (42601), got",
		"query error (22012) overflow\nSELECT 1/0":                                      "expected error (22012) overflow, got",
		"statement error\nSELECT 1/0\n----\nERROR":                                      "+ ERROR 22012",
		"statement notice\nSELECT 1":                                                    "got success with no notice",
		"statement count 2\nSELECT 1":                                                   "expected a count of 2, got 1",
		"let x\nSELECT 1 WHERE false":                                                   "got 0 rows",
		"query\nSELECT 1":                                                               "+ 1",
		"query\nSELECT 'NULL'\n----\nNULL":                                              `+ E"NULL"`,
		"query\nSELECT 'a | b', 'c'\n----\na | b | c":                                   `+ E"a | b" | c`,
		"query\nVALUES (1), (2), (4)\n----\n1\n3\n4":                                    "      1\n    - 3\n    + 2\n      4",
		"query\nSELECT 'a b'\n----\na\u00a0b":                                           `- "a\u00a0b"`,
		"query II\nSELECT 1\n----\n1":                                                   "expected 2 columns",
		"query I rowsort\nVALUES (9), (10)\n----\n9\n10":                                "differs",
		"retry 50ms\nquery\nSELECT 1\n----\n2":                                          "after retrying for 50ms",
		"query I nosort a\nSELECT 1\n----\n1\n\nquery I nosort a\nSELECT 2\n----\n2":    "case.slt:7:",
		"query I\nSELECT 1\n----\n1 values hashing to 00000000000000000000000000000000": "+ 1 values hashing to b026324c6904b2a9cb4b88d6d61c81d1",
	} {
		report, err := sqltest.RunFile(t.Context(), writeScript(t, "# comment\n"+script), sqltest.Options{URL: postgresURL(t)})
		must(t, err)
		if len(report.Failures) != 1 || !strings.Contains(report.Failures[0].String(), want) {
			t.Errorf("%q: got %v, want one failure with %q", script, report.Failures, want)
		}
	}
}

func TestFilesThatCannotRun(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		"\nSELECT 1":                              `case.slt:2: unknown record "SELECT"`,
		"# nothing":                               "holds no records",
		"statement fine\nSELECT 1":                `expected "statement ok"`,
		"statement ok\n\nSELECT 1":                "has no SQL",
		"statement ok\nSELECT 1\n----\n1":         "takes no results",
		"statement error a(\nSELECT 1":            "missing closing )",
		"query rowsrot\nSELECT 1":                 `unknown query option "rowsrot"`,
		"skipif mysql\n\nhalt":                    "applies to one record",
		"hash-threshold many":                     `expected "hash-threshold N"`,
		"h\x00a\x00l\x00t\x00":                    "save it as UTF-8",
		"connection x\nstatement error\nSELECT 1": `case.slt:2: unknown connection "x"`,
		"connect x mysql://u:hunter2@127.0.0.1:x": "expected a URL",
		"connect x mysql://127.0.0.1:1/hunter2@h": "percent-encode",
		"connect x postgres://u:a/hunter2@h/db":   "percent-encode",
	} {
		_, err := sqltest.RunFile(t.Context(), writeScript(t, script), sqltest.Options{URL: postgresURL(t)})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q", script, err, want)
		}
	}
}

func TestSilenceIsNotTheExpectedError(t *testing.T) {
	t.Parallel()
	path := writeScript(t, "statement error\nSELECT pg_sleep(600)")
	if report, err := sqltest.RunFile(t.Context(), path, sqltest.Options{URL: postgresURL(t), Timeout: 200 * time.Millisecond}); err == nil {
		t.Errorf("got %+v, want an error", report)
	}
}
