package pgwire

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"io"
	"iter"
	"maps"
	"net"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgproto3/v2"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// farewellTime is how long a closing connection waits for its client to take the last error.
const farewellTime = time.Second

// Conn is one client's connection. Its Write and Copy methods may only be called from within a method of its [Handler]
// or [Session]; the others are safe for concurrent use.
//
// Writes are buffered until the round trip ends or the buffer fills. A write that fails ends the session's context, so
// only the methods that are called in loops return an error.
type Conn struct {
	server     *Server
	socket     net.Conn // beneath TLS
	stream     net.Conn // the socket, or TLS over it
	id         uint32
	secret     [4]byte
	parameters map[string]string

	in          reader
	out         []byte
	writeFailed bool
	writes      atomic.Uint64 // odd during a write
	gone        atomic.Bool   // the watcher saw the client disconnect

	session  Session
	status   TxStatus
	resting  bool // nothing has arrived since ReadyForQuery
	skipping bool // an extended-protocol message failed, and Sync has not arrived

	mu      sync.Mutex
	control control
}

func newConn(s *Server, socket net.Conn) *Conn {
	c := &Conn{server: s, socket: socket, stream: socket, in: reader{source: socket}}
	c.control.ctx, c.control.cancel = context.WithCancelCause(context.Background())
	_, _ = rand.Read(c.secret[:]) // documented never to fail
	return c
}

// ID is the number that the client knows as its server's process id. No other open connection has it.
func (c *Conn) ID() uint32 { return c.id }

// User is the name that the client logs in with.
func (c *Conn) User() string { return c.parameters["user"] }

// StartupParameters yields what the client sent on connecting, user and database included.
func (c *Conn) StartupParameters() iter.Seq2[string, string] { return maps.All(c.parameters) }

// RemoteAddr is the client's address.
func (c *Conn) RemoteAddr() net.Addr { return c.socket.RemoteAddr() }

// LocalAddr is the address at which the client reached the server.
func (c *Conn) LocalAddr() net.Addr { return c.socket.LocalAddr() }

// TLS returns the state of the connection's encryption, or nil if it has none.
func (c *Conn) TLS() *tls.ConnectionState {
	secured, ok := c.stream.(*tls.Conn)
	if !ok {
		return nil
	}
	state := secured.ConnectionState()
	return &state
}

func (c *Conn) serve() {
	err := c.contain(c.run)
	if err == nil || errors.Is(err, errDisconnected) {
		c.hangUp(nil, 0)
		return
	}
	reason := asFatal(err)
	c.server.config.Logger.Info("connection closed by the server", "client", c.RemoteAddr().String(),
		"user", c.User(), "code", reason.Code, "reason", reason.Message)
	c.hangUp(reason, farewellTime)
}

func (c *Conn) run() error {
	if proceed, err := c.handshake(); !proceed {
		return err
	}
	if !c.server.takeSeat() {
		return errTooMany
	}
	defer c.server.freeSeat()

	session, err := c.server.handler.Open(c)
	if err != nil {
		return err
	}
	defer session.Close()
	c.session = session
	c.send(&pgproto3.BackendKeyData{ProcessID: c.id, SecretKey: byteOrder.Uint32(c.secret[:])})
	c.ready()
	return c.converse()
}

// contain turns a panic into an error.
func (c *Conn) contain(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.server.config.Logger.Error("panic while serving a client", "panic", cause, "stack", string(debug.Stack()))
			e := newError(sqlerr.InternalError, "internal error")
			e.Hint = "This is a bug in the server. Its log has the details."
			err = e
		}
	}()
	return f()
}

// hangUp closes the connection, after sending the reason if there is one. Closing a socket that has unread input resets
// it, which can destroy the reason on its way, so it first discards input until the client closes or linger has passed.
func (c *Conn) hangUp(reason *Error, linger time.Duration) {
	c.Terminate(errDisconnected)
	if reason != nil {
		c.send(reason.response(severityFatal))
	}
	_ = c.flush()
	sending := !c.resting || len(c.in.unread()) > 0
	if socket, ok := c.socket.(interface{ CloseWrite() error }); ok && linger > 0 && sending && !c.writeFailed {
		_ = socket.CloseWrite()
		_ = c.socket.SetReadDeadline(time.Now().Add(linger))
		_, _ = io.Copy(io.Discard, c.socket)
	}
	if c.writeFailed {
		_ = c.socket.Close() // or TLS would wait to send its closing alert
	}
	_ = c.stream.Close()
}
