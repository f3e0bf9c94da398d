package testserver

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// installation is a database server's programs on this machine.
type installation struct {
	server  string // the server program's path
	version string // as `make test-versions` spells it, in full: "15.18", "8.4.2", "mariadb"
}

// A finder returns the installation that tests should use, if there is one.
type finder func() (installation, bool)

var (
	findPostgres finder = sync.OnceValues(func() (installation, bool) { return locate("postgres") })
	findMySQL    finder = sync.OnceValues(func() (installation, bool) { return locate("mysql") })
)

// locate asks servers.sh, so that tests look exactly where the set-up
// installs.
func locate(kind string) (installation, bool) {
	root, err := moduleRoot()
	if err != nil {
		return installation{}, false
	}
	out, err := exec.Command("bash", filepath.Join(root, serversScript), "find", kind, wantedVersion(kind)).Output()
	version, server, found := strings.Cut(strings.TrimSpace(string(out)), " ")
	return installation{server: server, version: version}, err == nil && found
}

const serversScript = "internal/testserver/servers.sh"

func wantedVersion(kind string) string {
	return os.Getenv("PLUMBLINE_TEST_" + strings.ToUpper(kind))
}

// require ends the test unless a server of the kind is installed.
func require(t testing.TB, kind string, find finder) installation {
	t.Helper()
	found, ok := find()
	if !ok {
		what := strings.TrimSpace(kind + " " + wantedVersion(kind))
		Unavailable(t, "a server for "+what, "run `bash "+serversScript+" install "+what+"`")
	}
	return found
}

// Unavailable ends a test that needs something this machine lacks: it skips,
// naming what is missing and how to get it, or fails if CI=true.
func Unavailable(t testing.TB, what, remedy string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed: %s", what, remedy)
	}
	t.Skipf("%s is not installed: %s", what, remedy)
}

var moduleRoot = sync.OnceValues(func() (string, error) {
	out, err := exec.Command("go", "env", "GOMOD").Output()
	return filepath.Dir(strings.TrimSpace(string(out))), err
})

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
