// Package limit bounds what an upstream can make the process hold. The command line sets the limits before anything dials.
package limit

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"
)

var (
	// Reply is the most bytes in one answer of a database or a broker.
	Reply = initially(256 << 20)
	// RegistryReply is the most bytes in one answer of a schema registry, after decompression.
	RegistryReply = initially(8 << 20)
	// SchemaDepth is how deeply a registered schema's records and collections may nest.
	SchemaDepth = initially(100)
)

func initially(n int64) *atomic.Int64 {
	limit := new(atomic.Int64)
	limit.Store(n)
	return limit
}

// ReplyError says that an answer is beyond Reply.
func ReplyError() error {
	return fmt.Errorf("the answer is larger than %g MiB, which --max-upstream-reply allows", float64(Reply.Load())/(1<<20))
}

// A Dialer opens a socket.
type Dialer = func(ctx context.Context, network, address string) (net.Conn, error)

// Dialing returns a dialer whose sockets are bounded, as by Bound.
func Dialing(dial Dialer) Dialer {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return Bound(conn), nil
	}
}

// Bound wraps the socket of a protocol of requests and replies.
func Bound(conn net.Conn) *Conn { return &Conn{Conn: conn} }

// A Conn fails for good once more than Reply bytes have arrived since its last write.
type Conn struct {
	net.Conn
	received atomic.Int64
	exceeded atomic.Bool
}

// Exceeded reports whether the limit is why reads fail, for libraries that do not keep the error.
func (c *Conn) Exceeded() bool { return c.exceeded.Load() }

func (c *Conn) Write(p []byte) (int, error) {
	c.received.Store(0)
	return c.Conn.Write(p)
}

func (c *Conn) Read(p []byte) (n int, err error) {
	if !c.Exceeded() {
		if n, err = c.Conn.Read(p); c.received.Add(int64(n)) <= Reply.Load() {
			return n, err
		}
		c.exceeded.Store(true)
	}
	return 0, ReplyError()
}
