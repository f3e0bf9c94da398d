package clienttest_test

import (
	"flag"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var newest = flag.Bool("newest", false, "also drive Superset and the newest clients, which `make test-clients` installs")

func TestClients(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	run := func(name string, probe func(t *testing.T)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			probe(t)
		})
	}
	run("psql", func(t *testing.T) {
		needPsql(t)
		f.probe(t, nil, "bash", "probe_psql.sh")
	})
	run("completion", func(t *testing.T) {
		needPsql(t)
		need(t, "Python", debianPython, "--version")
		f.probe(t, nil, debianPython, "probe_psql_tab.py")
	})
	run("postgres_fdw", func(t *testing.T) {
		needPsql(t)
		f.probe(t, []string{"FDW_DSN=" + f.upstream.Server.NewDatabase(t).URL()}, "bash", "probe_fdw.sh")
	})
	run("jdbc", func(t *testing.T) { f.probe(t, nil, java(t, "ProbeJdbc.java")...) })
	for name, modules := range map[string]string{
		"odbc": "pyodbc", "sqlalchemy": "sqlalchemy, pandas, psycopg2", "psycopg3": "psycopg", "asyncpg": "asyncpg",
	} {
		run(name, func(t *testing.T) {
			need(t, modules, debianPython, "-c", "import "+modules)
			f.probe(t, nil, debianPython, "probe_"+name+".py")
		})
	}
	run("pgx", func(t *testing.T) { probePgx(t, f) })
}

func TestNewestClients(t *testing.T) {
	if !*newest {
		t.Skip("run `make test-clients`")
	}
	t.Parallel()
	f := newFixture(t)
	cache := askServers(t, "cache")
	_, postgres18, _ := strings.Cut(askServers(t, "find", "postgres", "18"), " ")
	psql18 := []string{"PSQL=" + filepath.Join(filepath.Dir(postgres18), "psql")}
	drivers := filepath.Join(cache, "clients-drivers/bin/python")
	for name, command := range map[string][]string{
		"psql":       {"bash", "probe_psql.sh"},
		"completion": {drivers, "probe_psql_tab.py"},
		"sqlalchemy": {drivers, "probe_sqlalchemy.py"},
		"psycopg3":   {drivers, "probe_psycopg3.py"},
		"asyncpg":    {drivers, "probe_asyncpg.py"},
		"superset":   {filepath.Join(cache, "clients-superset/bin/python"), "probe_superset.py"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f.probe(t, psql18, command...)
		})
	}
}

func askServers(t *testing.T, args ...string) string {
	out, err := exec.CommandContext(t.Context(), "bash", append([]string{"../../internal/testserver/servers.sh"}, args...)...).Output()
	must(t, err)
	return strings.TrimSpace(string(out))
}
