package migrations_test

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/plumbline-db/plumbline/internal/secrets"
	"github.com/plumbline-db/plumbline/internal/store"
	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/migrations"
	"github.com/plumbline-db/plumbline/sqltest"
)

var addFixtures = flag.Bool("add-fixtures", false, "write the files of each format that has no fixture; never overwrites one")

func runFile(t *testing.T, path string, options sqltest.Options) {
	t.Helper()
	report, err := sqltest.RunFile(t.Context(), path, options)
	must(t, err)
	for _, failure := range report.Failures {
		t.Error(failure.String())
	}
}

func startOn(t *testing.T, dataDir string, args ...string) *testserver.Plumbline {
	t.Helper()
	files, err := filepath.Abs("testdata/seed")
	must(t, err)
	return testserver.StartPlumbline(t, testserver.PlumblineOptions{
		DataDir: dataDir, FilesDir: files, Args: args, Password: "fixture",
		Env: []string{secrets.KeyVariable + "=" + fixtureKey, "PLUMBLINE_SECRET_FIXTURE=x"},
	})
}

// TestAddFixtures is a tool. It runs testdata/seed on a server, and keeps of its records those that each format has.
func TestAddFixtures(t *testing.T) {
	if !*addFixtures {
		t.Skip("runs with -add-fixtures")
	}
	seeded := seed(t)
	forEachFormat(t, func(t *testing.T, version int) {
		if _, err := os.Stat(pathOf(version, fixtureFile)); err == nil {
			return
		}
		collections := collectionsOf(t, version)
		encodings, path := encodingsOf(t, seeded, collections), filepath.Join(t.TempDir(), store.FileName)
		must(t, store.Create(path, version, func(tx migrations.Tx) error {
			eachEncoding(t, encodings, func(collection, key string, value []byte) { must(t, tx.Put(collection, key, value)) })
			return nil
		}))
		must(t, os.MkdirAll(pathOf(version, ""), 0o755))
		must(t, os.WriteFile(pathOf(version, fixtureFile), gzipped(t, path), 0o644))
		must(t, os.WriteFile(pathOf(version, encodingsFile), []byte(encodings), 0o644))
		must(t, os.WriteFile(pathOf(version, shapesFile), []byte(shapesOf(recordTypes(t), collections)), 0o644))
	})
}

func seed(t *testing.T) *store.Store {
	upstream := testserver.SharedPostgres(t).NewDatabase(t)
	rules, err := filepath.Abs("testdata/seed/rules.yaml")
	must(t, err)
	server := startOn(t, t.TempDir(), "--parameters", rules)
	script, err := os.ReadFile("testdata/seed/seed.slt")
	must(t, err)
	login := upstream.Server.NewLogin(t)
	values := map[string]string{
		"url": upstream.URL(), "port": fmt.Sprint(upstream.Server.Port), "database": upstream.Name,
		"user": login.Name, "password": login.Password,
	}
	path := filepath.Join(t.TempDir(), "seed.slt")
	must(t, os.WriteFile(path, []byte(os.Expand(string(script), func(name string) string { return values[name] })), 0o600))
	runFile(t, path, sqltest.Options{URL: server.URL()})
	server.Stop(t)
	return open(t, server.Options.DataDir)
}

func gzipped(t *testing.T, path string) []byte {
	content, err := os.ReadFile(path)
	must(t, err)
	var out bytes.Buffer
	zipper := gzip.NewWriter(&out)
	_, err = zipper.Write(content)
	must(t, err)
	must(t, zipper.Close())
	return out.Bytes()
}

func TestAServerOpensEveryFixtureWhole(t *testing.T) {
	forEachFormat(t, func(t *testing.T, version int) {
		server := startOn(t, unpack(t, version))
		for earlier := 1; earlier <= version; earlier++ {
			runFile(t, pathOf(earlier, answersFile), sqltest.Options{URL: server.URL()})
		}
	})
}
