package sqltest_test

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sqltest"
)

var rewrite = flag.Bool("rewrite", false, "store actual results in the golden files")

// TestGolden runs testdata/AREA/NAME.slt as the subtest AREA/NAME.
func TestGolden(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/*/*.slt")
	must(t, err)
	for _, path := range paths {
		name := strings.TrimSuffix(strings.TrimPrefix(path, "testdata/"), ".slt")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if strings.HasPrefix(name, "sql/") {
				runOnBothServers(t, path)
			} else {
				runOnPlumbline(t, path)
			}
		})
	}
}

func runOnPlumbline(t *testing.T, path string) {
	server := testserver.NewPlumbline(t, testserver.PlumblineOptions{})
	options := sqltest.Options{URL: server.URL(), Rewrite: *rewrite}.With(newStage(t, path, server).extensions)
	server.Start(t)
	mustPass(t, path, options)
}

// runOnBothServers lets PostgreSQL judge: only its answers are ever written to the file.
func runOnBothServers(t *testing.T, path string) {
	for _, protocol := range []string{"simple", "extended"} {
		extended := protocol == "extended"
		t.Run("postgres-"+protocol, func(t *testing.T) {
			url := testserver.Judge(t).NewDatabase(t).URL()
			mustPass(t, path, sqltest.Options{URL: url, Extended: extended, Rewrite: *rewrite && !extended})
		})
		t.Run("plumbline-"+protocol, func(t *testing.T) {
			url := testserver.StartPlumbline(t, testserver.PlumblineOptions{}).URL()
			mustPass(t, path, sqltest.Options{URL: url, Extended: extended})
		})
	}
}

func mustPass(t *testing.T, path string, options sqltest.Options) {
	t.Helper()
	report, err := sqltest.RunFile(t.Context(), path, options)
	for _, failure := range report.Failures {
		t.Error(failure)
	}
	must(t, err)
	if report.Passed+report.Rewritten+len(report.Failures) == 0 {
		t.Errorf("%s checked nothing", path)
	}
	if report.Rewritten > 0 {
		t.Logf("rewrote %d results in %s", report.Rewritten, path)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
