package clitest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

// A shell is a working directory and an environment.
type shell struct {
	*testing.T
	dir   string
	env   []string
	stdin string
}

func newShell(t *testing.T, env ...string) shell {
	t.Parallel()
	// The race detector would otherwise wait a second at each exit.
	return shell{T: t, dir: t.TempDir(), env: append(env, "GORACE=atexit_sleep_ms=0", "HOME="+t.TempDir())}
}

func (s shell) with(env ...string) shell {
	s.env = append(append([]string{}, s.env...), env...)
	return s
}

func (s shell) reading(stdin string) shell {
	s.stdin = stdin
	return s
}

func (s shell) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s shell) path(name string) string { return filepath.Join(s.dir, name) }

func (s shell) write(name, text string) {
	s.Helper()
	s.must(os.WriteFile(s.path(name), []byte(text), 0o600))
}

func (s shell) read(name string) string {
	s.Helper()
	text, err := os.ReadFile(s.path(name))
	s.must(err)
	return string(text)
}

func (s shell) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), testserver.PlumblineBinary(s), args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

// An outcome is what one run printed.
type outcome struct {
	*testing.T
	stdout, stderr string
}

// exits runs the program, and ends the test unless it exits with the code. No secret of these tests may be printed.
func (s shell) exits(code int, args ...string) outcome {
	s.Helper()
	var stdout, stderr bytes.Buffer
	cmd := s.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(s.stdin), &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		s.must(err)
	}
	all := stdout.String() + stderr.String()
	if got := cmd.ProcessState.ExitCode(); got != code || strings.Contains(all, secret) || strings.Contains(all, "DATA RACE") {
		s.Fatalf("%q exited with %d; want %d, and no secret or race in:\n%s", args, got, code, all)
	}
	return outcome{s.T, stdout.String(), stderr.String()}
}

const secret = "hunter2"

func (o outcome) prints(want string) outcome {
	o.Helper()
	if o.stdout != want {
		o.Errorf("printed\n%s\nwant\n%s", o.stdout, want)
	}
	return o
}

func (o outcome) mentions(parts ...string) outcome {
	o.Helper()
	return o.has(o.stdout, parts)
}

func (o outcome) complains(parts ...string) {
	o.Helper()
	o.has(o.stderr, parts)
}

func (o outcome) has(text string, parts []string) outcome {
	o.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			o.Errorf("no %q in\n%s", part, text)
		}
	}
	return o
}

// newShop returns a database with two tables, and the statements that declare the connection pg to it. The shell gets
// the connection's password.
func (s *shell) newShop() (db *testserver.PostgresDatabase, declarations string) {
	postgres := testserver.SharedPostgres(s)
	db, login := postgres.NewDatabase(s), postgres.NewLogin(s)
	db.Exec(s, "CREATE TABLE orders (id int PRIMARY KEY, total numeric, note text); CREATE TABLE users (id int); GRANT pg_monitor TO "+login.Name)
	s.env = append(s.env, "PLUMBLINE_SECRET_PW="+login.Password)
	return db, fmt.Sprintf("CREATE SECRET pw FROM ENV 'PLUMBLINE_SECRET_PW';\n"+
		"CREATE CONNECTION pg TO POSTGRES (HOST '%s', PORT %d, USER '%s', PASSWORD SECRET pw, DATABASE '%s');\n",
		testserver.Host, postgres.Port, login.Name, db.Name)
}
