package pgwire_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/pgwire"
)

func TestDriverSeesRowsErrorsAndCopies(t *testing.T) {
	conn := newFixture(t, pgwire.Config{}, nil).connect("")
	if got := conn.ParameterStatus("server_version"); got != "15.0" {
		t.Errorf("server_version is %q", got)
	}

	result := conn.ExecParams(t.Context(), "rows", [][]byte{[]byte("50000")}, nil, nil, nil).Read()
	must(t, result.Err)
	if last := result.Rows[len(result.Rows)-1]; len(result.Rows) != 50000 || string(last[0]) != "50000" || last[1] != nil {
		t.Errorf("got %d rows that end in %q", len(result.Rows), last)
	}

	e := wantCode(t, exec(t, conn, "bad"), "42601")
	if e.Severity != "ERROR" || e.Message != "no such verb\uFFFD\uFFFD" || e.Hint != "Try rows." || e.Position != 1 {
		t.Errorf("got %+v", e)
	}

	large := strings.Repeat("x", 3<<20)
	tag, err := conn.CopyFrom(t.Context(), strings.NewReader(large), "copyin")
	if err != nil || tag.RowsAffected() != int64(len(large)) {
		t.Errorf("copying in: %v, %v", tag, err)
	}
	var copied strings.Builder
	if _, err := conn.CopyTo(t.Context(), &copied, "copyout "+large); err != nil || copied.String() != large {
		t.Errorf("copying out: %d bytes, %v", copied.Len(), err)
	}
}

func TestRowsAreNotAllocated(t *testing.T) {
	socket := newFixture(t, pgwire.Config{}, nil).dial(login)
	transcript(t, socket, 'Z')
	request, buffer := []byte(query("rows 20000")), make([]byte, 1<<20)
	allocations := testing.AllocsPerRun(3, func() {
		_, err := socket.Write(request)
		for n := 0; err == nil && (n < 6 || string(buffer[n-6:n]) != "Z\x00\x00\x00\x05I"); {
			var more int
			more, err = socket.Read(buffer[n:])
			n += more
		}
		must(t, err)
	})
	if allocations > 200 {
		t.Errorf("20,000 rows took %.0f allocations", allocations)
	}
}

func startWaiting(t *testing.T, conn *pgconn.PgConn) <-chan error {
	done := make(chan error, 1)
	go func() { done <- exec(t, conn, "wait") }()
	return done
}

func TestCancel(t *testing.T) {
	f := newFixture(t, pgwire.Config{MaxConnections: 1}, nil)
	conn := f.connect("")
	done := startWaiting(t, conn)
	receive(t, f.blocked)
	must(t, conn.CancelRequest(t.Context()))
	wantCode(t, receive(t, done), "57014")

	// Neither a cancellation of nothing nor one with a wrong key touches the next statement.
	receive(t, f.opened).Cancel()
	done = startWaiting(t, conn)
	receive(t, f.blocked)
	key := conn.SecretKey()
	transcript(t, f.dial(packet("\x04\xd2\x16\x2e\x00\x00\x00\x01"+string([]byte{^key[0], key[1], key[2], key[3]}))), 0)
	f.unblock <- struct{}{}
	must(t, receive(t, done))
}

func TestCancelInterruptsCopyIn(t *testing.T) {
	f := newFixture(t, pgwire.Config{}, nil)
	socket := f.dial(login + query("copyin"))
	transcript(t, socket, 'G')
	receive(t, f.opened).Cancel()
	if got := transcript(t, socket, 'Z'); got != "E:57014 Z:I" {
		t.Errorf("got %q", got)
	}
}

func TestTerminate(t *testing.T) {
	f := newFixture(t, pgwire.Config{}, nil)
	for _, input := range []string{"", query("wait")} {
		socket := f.dial(login + input)
		transcript(t, socket, 'Z')
		if input != "" {
			receive(t, f.blocked)
		}
		receive(t, f.opened).Terminate(&pgwire.Error{Code: "57P01", Message: "go away"})
		if got := transcript(t, socket, 0); got != "E:57P01" {
			t.Errorf("after %q: got %q", input, got)
		}
		_ = socket.Close()
	}
}

func TestDisconnectionEndsTheStatement(t *testing.T) {
	t.Parallel()
	f := newFixture(t, pgwire.Config{}, nil)
	socket := f.dial(login + query("wait"))
	receive(t, f.blocked)
	_, err := io.WriteString(socket, goodbye)
	must(t, errors.Join(err, socket.Close()))
	receive(t, f.closed)
}

func TestInputDuringALongStatementIsKept(t *testing.T) {
	t.Parallel()
	f := newFixture(t, pgwire.Config{}, nil)
	socket := f.dial(login + query("wait"))
	receive(t, f.blocked)
	_, err := io.WriteString(socket, query("rows 1")+goodbye)
	must(t, err)
	time.Sleep(time.Second) // long enough for the server to begin reading ahead
	f.unblock <- struct{}{}
	if got, want := transcript(t, socket, 0), hello+" C Z:I T D C Z:I"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestClientThatStopsReadingIsDropped(t *testing.T) {
	t.Parallel()
	f := newFixture(t, pgwire.Config{WriteTimeout: time.Millisecond}, nil)
	f.dial(login + query("rows 2000000000"))
	receive(t, f.closed)
}

func TestConnectionLimit(t *testing.T) {
	f := newFixture(t, pgwire.Config{MaxConnections: 1}, nil)
	f.dial("") // a client that has not authenticated holds no seat
	first := f.connect("")
	_, err := f.tryConnect("")
	wantCode(t, err, "53300")
	must(t, exec(t, first, "rows 1"))

	must(t, first.Close(t.Context()))
	for deadline := time.Now().Add(patience); err != nil && time.Now().Before(deadline); {
		_, err = f.tryConnect("")
	}
	must(t, err)
}

func TestTimeToAuthenticate(t *testing.T) {
	f := newFixture(t, pgwire.Config{AuthTimeout: 20 * time.Millisecond}, nil)
	if got := transcript(t, f.dial(login[:6]), 0); got != "E:57014" {
		t.Errorf("got %q", got)
	}
}

func TestNotificationsWaitForTheTransaction(t *testing.T) {
	f := newFixture(t, pgwire.Config{}, nil)
	socket := f.dial(login)
	transcript(t, socket, 'Z')
	conn := receive(t, f.opened)
	conn.Notify(pgwire.Notification{Channel: "c", Payload: "idle"})
	if got := transcript(t, socket, 'A'); got != "A" {
		t.Errorf("while idle: got %q", got)
	}

	_, err := io.WriteString(socket, query("begin"))
	must(t, err)
	transcript(t, socket, 'Z')
	conn.Notify(pgwire.Notification{Channel: "c", Payload: "held"})
	_, err = io.WriteString(socket, query("notice hi")+query("end")+goodbye)
	must(t, err)
	if got, want := transcript(t, socket, 0), "N C Z:T C A Z:I"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNotificationBacklogIsBounded(t *testing.T) {
	f := newFixture(t, pgwire.Config{}, nil)
	socket := f.dial(login + query("begin"))
	transcript(t, socket, 'C')
	conn, payload := receive(t, f.opened), strings.Repeat("x", 8000)
	for range 2000 {
		conn.Notify(pgwire.Notification{Channel: "c", Payload: payload})
	}
	if got := transcript(t, socket, 0); got != "Z:T E:54000" {
		t.Errorf("got %q", got)
	}
}

func TestShutdownDrains(t *testing.T) {
	f := newFixture(t, pgwire.Config{}, nil)
	idle, busy := f.dial(login), f.dial(login+query("wait"))
	transcript(t, idle, 'Z')
	receive(t, f.blocked)

	done := make(chan error, 1)
	go func() { done <- f.server.Shutdown(t.Context()) }()
	if got := transcript(t, idle, 0); got != "E:57P01" {
		t.Errorf("the idle client got %q", got)
	}
	if _, err := f.tryConnect(""); err == nil {
		t.Error("a new client got in")
	}
	f.unblock <- struct{}{}
	if got, want := transcript(t, busy, 0), hello+" C Z:I E:57P01"; got != want {
		t.Errorf("the busy client got %q, want %q", got, want)
	}
	must(t, receive(t, done))
}

func TestShutdownCancelsWhatOutlastsIt(t *testing.T) {
	f := newFixture(t, pgwire.Config{}, nil)
	done := startWaiting(t, f.connect(""))
	receive(t, f.blocked)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := f.server.Shutdown(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantCode(t, receive(t, done), "57P01")
}
