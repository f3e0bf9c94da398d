package mysql

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net"
	"sync/atomic"
	"time"

	"github.com/go-mysql-org/go-mysql/client"
	gomysql "github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/replication"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	// heartbeat is also how soon the server finds that a follower has gone, and ends its thread.
	heartbeat = 2 * time.Second
	silence   = 30 * time.Second
	// backlog bounds the events that are decoded and not yet counted.
	backlog = 16
)

// Follow reads the binary log as a replica does. The server keeps no log for a replica's sake, and since this one does
// not ask for semi-synchronous replication, no commit waits for it.
func (c *checker) Follow(ctx context.Context, report func(sources.Event)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s, err := c.pool.connect(ctx)
	if err != nil {
		return err
	}
	var end streamEnd
	var names settings
	err = s.do(ctx, func() (err error) {
		if names, err = readSettings(s); err == nil {
			end, err = readStreamEnd(s)
		}
		return err
	})
	s.close()
	if err == nil {
		c.executed.Store(end.count)
		err = c.listen(ctx, s, end, newStream(c, names, end.executed, report))
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return c.explainStream(err)
}

// listen connects as like did, which has found out the server's flavour and whether it offers TLS.
func (c *checker) listen(ctx context.Context, like *session, end streamEnd, s *stream) (err error) {
	flavor := gomysql.MySQLFlavor
	if like.mariaDB {
		flavor = gomysql.MariaDBFlavor
	}
	syncer := replication.NewBinlogSyncer(replication.BinlogSyncerConfig{
		// Two replicas with one id evict each other. Those given by hand are small.
		ServerID: 1<<31 | rand.Uint32(),
		Flavor:   flavor, Host: c.pool.address, User: c.pool.user, Password: c.pool.password, TLSConfig: like.tls,
		Localhost: "plumbline", Dialer: dialOnce(ctx), Logger: slog.New(slog.DiscardHandler),
		HeartbeatPeriod: heartbeat, ReadTimeout: silence, DisableRetrySync: true, DiscardGTIDSet: true,
		EventCacheCount: backlog, PayloadDecoderConcurrency: 1, RowsEventDecodeFunc: s.decodeRows,
	})
	defer syncer.Close()
	defer func() {
		if recover() != nil { // as in session.do
			err = errGarbled
		}
	}()
	events, err := end.start(syncer, flavor)
	for err == nil {
		var event *replication.BinlogEvent
		if event, err = events.GetEvent(ctx); err == nil {
			s.take(event)
		}
	}
	return err
}

// dialOnce returns a dialer for one socket, which closes when ctx ends. The library would dial again to KILL its old
// session by number, and after a restart or a failover that number is someone else's.
func dialOnce(ctx context.Context) client.Dialer {
	var dialed atomic.Bool
	return func(limited context.Context, _, address string) (net.Conn, error) {
		if dialed.Swap(true) {
			return nil, net.ErrClosed
		}
		limited, cancel := context.WithCancel(limited)
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		socket, err := new(net.Dialer).DialContext(limited, "tcp", address)
		if err == nil {
			context.AfterFunc(ctx, func() { _ = socket.Close() })
		}
		return socket, err
	}
}

func (c *checker) explainStream(err error) error {
	var undecoded *replication.EventError
	switch code := errorCode(err); {
	case errors.As(err, &undecoded): // its text quotes the event, rows and all
		err = errors.New("could not decode a " + undecoded.Header.EventType.String() + " of the binary log")
	case code == gomysql.ER_ACCESS_DENIED_ERROR, code == gomysql.ER_SPECIFIC_ACCESS_DENIED_ERROR:
		// The first reads as a wrong password, but the same login has just succeeded.
		return sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied to read the binary log of MySQL at %s", c.pool.address).
			WithHint("FOLLOW needs REPLICATION SLAVE, and REPLICATION CLIENT too where gtid_mode is not ON.")
	}
	return c.pool.explain(err)
}
