package pgwire

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"crypto/tls"
	"errors"
	"log/slog"
	"maps"
	"math"
	"net"
	"slices"
	"sync"
	"time"
)

// Config holds a server's options. The zero value of each field selects its default.
type Config struct {
	TLS            *tls.Config   // offered to clients that ask for it
	MaxConnections int           // authenticated connections; 1,000
	AuthTimeout    time.Duration // from connecting to having authenticated; 10 seconds
	WriteTimeout   time.Duration // how long a client may leave its answer unread; 1 minute
	MaxMessageSize int           // bytes in one message of an authenticated client; 16 MiB
	Logger         *slog.Logger  // slog's default
}

const (
	// minHandshakes keeps room for cancel requests, and for telling clients that the server is full, under a low limit.
	minHandshakes = 128
	acceptBackoff = 50 * time.Millisecond
)

// Server accepts connections for a [Handler].
type Server struct {
	handler   Handler
	config    Config
	decoySeed []byte
	running   sync.WaitGroup

	mu         sync.Mutex
	listeners  []net.Listener
	conns      map[uint32]*Conn
	sessions   int
	lastID     uint32
	draining   bool
	stopPatrol chan struct{} // nil until the first call of Serve
}

// NewServer returns a server that is not yet serving.
func NewServer(h Handler, config Config) *Server {
	config.MaxConnections = cmp.Or(config.MaxConnections, 1000)
	config.AuthTimeout = cmp.Or(config.AuthTimeout, 10*time.Second)
	config.WriteTimeout = cmp.Or(config.WriteTimeout, time.Minute)
	config.MaxMessageSize = cmp.Or(config.MaxMessageSize, 16<<20)
	config.Logger = cmp.Or(config.Logger, slog.Default())
	return &Server{handler: h, config: config, decoySeed: []byte(rand.Text()), conns: map[uint32]*Conn{}}
}

// Serve accepts connections until the listener is closed, as [Server.Shutdown] does, and then returns.
// Other failures to accept, such as running out of file descriptors, are logged and retried.
func (s *Server) Serve(l net.Listener) {
	if !s.addListener(l) {
		_ = l.Close()
		return
	}
	for failing := false; ; {
		socket, err := l.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err == nil:
			s.start(socket)
		case !failing:
			s.config.Logger.Error("cannot accept connections", "error", err)
		default:
			time.Sleep(acceptBackoff)
		}
		failing = err != nil
	}
}

// Shutdown stops accepting connections, lets each finish the round trip that it is in, and closes it. When ctx ends
// first, it cancels what still runs and returns ctx's error. Either way every session is closed when it returns.
func (s *Server) Shutdown(ctx context.Context) error {
	s.mu.Lock()
	if !s.draining && s.stopPatrol != nil {
		defer close(s.stopPatrol)
	}
	s.draining = true
	for _, l := range s.listeners {
		_ = l.Close()
	}
	s.mu.Unlock()

	for _, c := range s.connections() {
		c.drain()
	}
	keepWaiting := context.AfterFunc(ctx, func() {
		for _, c := range s.connections() {
			c.Terminate(errShutdown)
		}
	})
	s.running.Wait()
	if keepWaiting() {
		return nil
	}
	return ctx.Err()
}

func (s *Server) addListener(l net.Listener) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.draining {
		return false
	}
	if s.stopPatrol == nil {
		s.stopPatrol = make(chan struct{})
		go s.patrol(s.stopPatrol)
	}
	s.listeners = append(s.listeners, l)
	return true
}

func (s *Server) start(socket net.Conn) {
	c := newConn(s, socket)
	if refusal := s.register(c); refusal != nil {
		c.Terminate(refusal)
		c.hangUp(refusal, 0)
		return
	}
	go func() {
		defer s.unregister(c)
		c.serve()
	}()
}

func (s *Server) register(c *Conn) *Error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.draining:
		return errShutdown
	case len(s.conns)-s.sessions >= max(s.config.MaxConnections, minHandshakes):
		return errTooMany
	}
	for c.id == 0 || s.conns[c.id] != nil {
		s.lastID = s.lastID%math.MaxInt32 + 1
		c.id = s.lastID
	}
	s.conns[c.id] = c
	s.running.Add(1)
	return nil
}

func (s *Server) unregister(c *Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.conns, c.id)
	s.running.Done()
}

// takeSeat counts a session against the limit. Only clients that have authenticated get that far.
func (s *Server) takeSeat() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions >= s.config.MaxConnections {
		return false
	}
	s.sessions++
	return true
}

func (s *Server) freeSeat() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions--
}

func (s *Server) connections() []*Conn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.conns))
}

func (s *Server) cancel(id uint32, secret []byte) {
	s.mu.Lock()
	c := s.conns[id]
	s.mu.Unlock()
	if c != nil && subtle.ConstantTimeCompare(c.secret[:], secret) == 1 {
		c.Cancel()
	}
}
