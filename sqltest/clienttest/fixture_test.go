package clienttest_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

const (
	probes       = "../testdata/clients"
	debianPython = "/usr/bin/python3"
	jdbcDriver   = "/usr/share/java/postgresql.jar"
	remedy       = "run `bash sqltest/testdata/clients/install.sh debian` as root"
)

// A fixture is a server with three sources whose rows hold still. The first is outdated.
type fixture struct {
	server   *testserver.Plumbline
	upstream *testserver.PostgresDatabase
}

func newFixture(t *testing.T) fixture {
	f := fixture{testserver.StartPlumbline(t, testserver.PlumblineOptions{}), testserver.SharedPostgres(t).NewDatabase(t)}
	f.server.Exec(t, fmt.Sprintf("CREATE CONNECTION pg TO POSTGRES (HOST '%s', PORT %d, USER '%s', DATABASE '%s')",
		testserver.Host, f.upstream.Server.Port, testserver.PostgresUser, f.upstream.Name))
	for _, name := range []string{"orders", "parcels", "depots"} {
		f.upstream.Exec(t, "CREATE TABLE "+name+" (id int PRIMARY KEY)")
		f.server.Exec(t, fmt.Sprintf("CREATE SOURCE %s_feed FROM POSTGRES CONNECTION pg FOR TABLES (public.%[1]s) WITH (CHECK INTERVAL = '1h')", name))
	}
	f.upstream.Exec(t, "ALTER TABLE orders ADD total numeric")
	f.server.Exec(t, "ALTER SOURCE orders_feed CHECK SCHEMA")
	return f
}

// client prepares a program that connects to the server, whatever the user's own libpq variables say.
func client(t testing.TB, server *testserver.Plumbline, command ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = probes
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PG") }),
		"PGHOST="+testserver.Host, "PGPORT="+strconv.Itoa(server.Port), "PGUSER=plumbline", "PGDATABASE=plumbline",
		"PYTHONDONTWRITEBYTECODE=1", "LC_ALL=C.UTF-8")
	return cmd
}

// need ends the test unless a command succeeds.
func need(t testing.TB, what string, command ...string) {
	t.Helper()
	if exec.CommandContext(t.Context(), command[0], command[1:]...).Run() != nil {
		testserver.Unavailable(t, what, remedy)
	}
}

func needPsql(t testing.TB) { need(t, "psql", "psql", "--version") }

// java returns the command that runs a source file with the JDBC driver.
func java(t testing.TB, args ...string) []string {
	need(t, "a JDK", "sh", "-c", "java --list-modules | grep jdk.compiler")
	need(t, "pgJDBC", "test", "-f", jdbcDriver)
	return append([]string{"java", "-XX:TieredStopAtLevel=1", "-cp", jdbcDriver}, args...)
}

// probe runs one, and reports each step that failed.
func (f fixture) probe(t *testing.T, env []string, command ...string) {
	t.Helper()
	cmd := client(t, f.server, command...)
	cmd.Env = append(cmd.Env, env...)
	out, err := cmd.CombinedOutput()
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	others := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.HasPrefix(line, "ok ") })
	passed := len(lines) - len(others)
	if err != nil || passed == 0 {
		t.Fatalf("%v, with %d steps passed:\n%s", err, passed, strings.Join(others, "\n"))
	}
	t.Logf("%d steps passed", passed)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
