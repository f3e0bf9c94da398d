package testserver

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Plumbline is `plumbline serve` in a child process. Its test fails if it
// reports a data race or ends unasked.
type Plumbline struct {
	Port int
	// Options apply at each Start, so a test may change them in between.
	// DataDir and FilesDir are filled in.
	Options PlumblineOptions

	daemon *daemon
}

// PlumblineOptions configure a server.
type PlumblineOptions struct {
	// Binary defaults to PlumblineBinary.
	Binary string
	// Args follow, and so override, the harness's own flags.
	Args []string
	// Env holds "NAME=value" pairs.
	Env []string
	// Password is the administrator's, given as PLUMBLINE_PASSWORD and in URL.
	Password string
	// DataDir and FilesDir default to fresh folders.
	DataDir, FilesDir string
}

// StartPlumbline starts a server that ends with the test.
func StartPlumbline(t testing.TB, options PlumblineOptions) *Plumbline {
	t.Helper()
	p := NewPlumbline(t, options)
	p.Start(t)
	return p
}

// NewPlumbline prepares a server's port and folders without starting it.
func NewPlumbline(t testing.TB, options PlumblineOptions) *Plumbline {
	t.Helper()
	d, err := newDaemon(nil, syscall.SIGKILL)
	must(t, err)
	d.discardAfter(t, "Plumbline")
	must(t, os.Mkdir(d.path("files"), 0o700))
	options.DataDir = cmp.Or(options.DataDir, d.path("data"))
	options.FilesDir = cmp.Or(options.FilesDir, d.path("files"))
	p := &Plumbline{Port: d.port, Options: options, daemon: d}
	d.ready = p.answers
	t.Cleanup(func() {
		if d.process != nil {
			p.Kill(t)
		}
		if _, report, found := strings.Cut(d.log(), "WARNING: DATA RACE"); found {
			t.Errorf("Plumbline reported a data race:%s", report)
		}
	})
	return p
}

// answers counts a refused login as an answer.
func (p *Plumbline) answers(ctx context.Context) error {
	conn, err := pgconn.Connect(ctx, p.URL())
	if err == nil {
		return conn.Close(ctx)
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && strings.HasPrefix(refusal.Code, "28") {
		return nil
	}
	return err
}

// Start starts the server on its folder and port, and returns once it answers.
func (p *Plumbline) Start(t testing.TB) {
	t.Helper()
	must(t, p.TryStart(t))
}

// TryStart is Start for a server that may refuse: the error holds its last words.
func (p *Plumbline) TryStart(t testing.TB) error {
	t.Helper()
	if p.Options.Binary == "" {
		p.Options.Binary = PlumblineBinary(t)
	}
	p.daemon.argv = append([]string{p.Options.Binary, "serve", "--listen", p.Addr(), "--http", "off",
		"--data-dir", p.Options.DataDir, "--files-dir", p.Options.FilesDir}, p.Options.Args...)
	p.daemon.env = slices.Clone(p.Options.Env)
	if p.Options.Password != "" {
		p.daemon.env = append(p.daemon.env, "PLUMBLINE_PASSWORD="+p.Options.Password)
	}
	return p.daemon.start()
}

// Stop sends SIGTERM, and fails the test unless the server exits cleanly.
func (p *Plumbline) Stop(t testing.TB) {
	t.Helper()
	if state := p.daemon.stop(syscall.SIGTERM); state == nil || !state.Success() {
		t.Errorf("Plumbline did not stop cleanly: %v", state)
	}
}

// Kill is kill -9. It returns once the process is gone.
func (p *Plumbline) Kill(t testing.TB) {
	t.Helper()
	if state := p.daemon.stop(syscall.SIGKILL); state == nil || state.Exited() {
		t.Errorf("Plumbline had ended before it was killed: %v", state)
	}
}

// Restart kills the server and starts it again.
func (p *Plumbline) Restart(t testing.TB) {
	t.Helper()
	p.Kill(t)
	p.Start(t)
}

// PID returns the running server's process id.
func (p *Plumbline) PID() int { return p.daemon.process.Process.Pid }

// Addr returns the server's host and port.
func (p *Plumbline) Addr() string { return address(p.Port) }

// URL returns the administrator's connection URL.
func (p *Plumbline) URL() string {
	user := url.User("plumbline")
	if p.Options.Password != "" {
		user = url.UserPassword("plumbline", p.Options.Password)
	}
	return (&url.URL{Scheme: "postgres", User: user, Host: p.Addr(), Path: "/plumbline"}).String()
}

// Exec runs SQL in a new session.
func (p *Plumbline) Exec(t testing.TB, sql string) {
	t.Helper()
	if err := execAt(context.Background(), p.URL(), sql); err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
}

// Connect opens a session that ends with the test.
func (p *Plumbline) Connect(t testing.TB) *pgx.Conn {
	t.Helper()
	return connect(t, p.URL())
}

// Log returns all that the server has printed, over all its starts.
func (p *Plumbline) Log() string { return p.daemon.log() }
