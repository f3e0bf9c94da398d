package pgwire_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"go.uber.org/goleak"

	"github.com/plumbline-db/plumbline/pgwire"
)

const patience = 30 * time.Second

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fixture serves a toy language, whose statements are listed in toySession.run.
type fixture struct {
	t         testing.TB
	server    *pgwire.Server
	address   string
	verifiers map[string]string // nil trusts everyone

	opened, closed chan *pgwire.Conn
	blocked        chan struct{} // a "wait" has begun
	unblock        chan struct{}
}

func newFixture(t testing.TB, config pgwire.Config, verifiers map[string]string) *fixture {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{
		t: t, address: listener.Addr().String(), verifiers: verifiers,
		opened: make(chan *pgwire.Conn, 16), closed: make(chan *pgwire.Conn, 16),
		blocked: make(chan struct{}, 16), unblock: make(chan struct{}),
	}
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	f.server = pgwire.NewServer(f, config)
	go f.server.Serve(listener)
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		if err := f.server.Shutdown(ctx); err != nil {
			t.Errorf("shutting down: %v", err)
		}
	})
	return f
}

func (f *fixture) Credentials(c *pgwire.Conn) (pgwire.Credentials, error) {
	return pgwire.Credentials{Trust: f.verifiers == nil, Verifier: f.verifiers[c.User()]}, nil
}

func (f *fixture) Open(c *pgwire.Conn) (pgwire.Session, error) {
	c.WriteParameter("server_version", "15.0")
	offer(f.opened, c)
	return &toySession{fixture: f, conn: c, status: pgwire.TxIdle, statements: map[string]string{}}, nil
}

func (f *fixture) tryConnect(options string) (*pgconn.PgConn, error) {
	host, port, _ := net.SplitHostPort(f.address)
	conn, err := pgconn.Connect(f.t.Context(), fmt.Sprintf("host=%s port=%s user=ann sslmode=disable %s", host, port, options))
	if err == nil {
		f.t.Cleanup(func() { _ = conn.Close(context.Background()) })
	}
	return conn, err
}

func (f *fixture) connect(options string) *pgconn.PgConn {
	f.t.Helper()
	conn, err := f.tryConnect(options)
	if err != nil {
		f.t.Fatal(err)
	}
	return conn
}

type toySession struct {
	*fixture
	conn       *pgwire.Conn
	status     pgwire.TxStatus
	statements map[string]string
	portal     string
	sent       int
}

var toyColumns = []pgwire.Column{{Name: "n", Type: 25, Size: -1, Modifier: -1}, {Name: "nothing", Type: 25, Size: -1, Modifier: -1}}

func (s *toySession) run(ctx context.Context, text string, limit int) (suspended bool, err error) {
	verb, argument, _ := strings.Cut(text, " ")
	switch verb {
	case "rows":
		count, _ := strconv.Atoi(argument)
		if suspended, err = s.writeRows(count, limit); suspended || err != nil {
			return suspended, err
		}
	case "wait":
		offer(s.blocked, struct{}{})
		select {
		case <-ctx.Done():
			return false, context.Cause(ctx)
		case <-s.unblock:
		}
	case "begin":
		s.status = pgwire.TxOpen
	case "end":
		s.status = pgwire.TxIdle
	case "notice":
		s.conn.WriteNotice(&pgwire.Error{Code: "00000", Message: argument})
	case "panic":
		panic("on purpose")
	case "copyin":
		data, err := io.ReadAll(s.conn.CopyIn(false, 1))
		if err != nil {
			return false, err
		}
		verb = "COPY " + strconv.Itoa(len(data))
	case "copyout":
		w := s.conn.CopyOut(false, 1)
		if _, err := io.WriteString(w, argument); err != nil {
			return false, err
		}
		_ = w.Close()
	case "":
	default:
		return false, &pgwire.Error{Code: "42601", Message: "no such verb\x00\xff", Hint: "Try rows.", Position: 1}
	}
	s.conn.WriteComplete(verb)
	return false, nil
}

func (s *toySession) writeRows(count, limit int) (suspended bool, err error) {
	appendValue := func(dst []byte, i int) ([]byte, bool, error) {
		return strconv.AppendInt(dst, int64(s.sent), 10), i == 1, nil
	}
	for n := 0; s.sent < count; n++ {
		if n == limit && limit > 0 {
			return true, nil
		}
		s.sent++
		if err := s.conn.WriteRow(len(toyColumns), appendValue); err != nil {
			return false, err
		}
	}
	return false, nil
}

func (s *toySession) Query(ctx context.Context, script string) error {
	if s.sent = 0; strings.HasPrefix(script, "rows") {
		s.conn.WriteColumns(toyColumns)
	}
	_, err := s.run(ctx, script, 0)
	return err
}

func (s *toySession) Parse(_ context.Context, name, text string, _ []uint32) error {
	s.statements[name] = text
	return nil
}

func (s *toySession) Bind(_ context.Context, b pgwire.Binding) error {
	text, ok := s.statements[b.Statement]
	if !ok {
		return &pgwire.Error{Code: "26000", Message: "no such statement"}
	}
	for _, parameter := range b.Parameters {
		text += " " + string(parameter)
	}
	s.portal, s.sent = text, 0
	return nil
}

func (s *toySession) Describe(context.Context, pgwire.Object, string) (pgwire.Description, error) {
	return pgwire.Description{ReturnsRows: strings.HasPrefix(s.portal, "rows"), Columns: toyColumns}, nil
}

func (s *toySession) Execute(ctx context.Context, _ string, limit int) (bool, error) {
	return s.run(ctx, s.portal, limit)
}

func (s *toySession) Release(_ pgwire.Object, name string) { delete(s.statements, name) }
func (s *toySession) Sync(context.Context) error           { return nil }
func (s *toySession) Ready() pgwire.TxStatus               { return s.status }
func (s *toySession) Close()                               { offer(s.closed, s.conn) }

func (s *toySession) Abort() {
	if s.status == pgwire.TxOpen {
		s.status = pgwire.TxFailed
	}
}

func offer[T any](c chan<- T, value T) {
	select {
	case c <- value:
	default:
	}
}

func receive[T any](t testing.TB, c <-chan T) T {
	t.Helper()
	select {
	case value := <-c:
		return value
	case <-time.After(patience):
		t.Fatal("nothing arrived")
		panic("unreachable")
	}
}

func exec(t testing.TB, conn *pgconn.PgConn, text string) error {
	return conn.Exec(t.Context(), text).Close()
}

func wantCode(t testing.TB, err error, code string) pgconn.PgError {
	t.Helper()
	e, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || e.Code != code {
		t.Fatalf("got %v, want SQLSTATE %s", err, code)
	}
	return *e
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
