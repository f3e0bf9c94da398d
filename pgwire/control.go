package pgwire

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/jackc/pgproto3/v2"
)

// maxBacklog bounds the bytes of notifications that await one client.
const maxBacklog = 8 << 20

// longAgo is a deadline that interrupts a blocked read.
var longAgo = time.Unix(1, 0)

// control is what other goroutines may change in a connection. Conn.mu guards it.
//
// A connection has one goroutine, which spares every round trip a hand-over between threads. Others get its attention by
// ending its context and, if it is waiting for the client, by expiring its read deadline.
type control struct {
	ctx    context.Context // outlives a statement: it is replaced only once it has been cancelled
	cancel context.CancelCauseFunc

	reading     bool   // waiting for the client
	interrupted bool   // the read deadline has been expired
	working     bool   // inside a method of the session
	calls       uint64 // counts those calls
	watcher     chan struct{}

	ended         *Error
	draining      bool
	notifications []Notification
	backlog       int
}

// Cancel ends the context of what the session is running, if it is running anything.
func (c *Conn) Cancel() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.control.working {
		c.control.cancel(errCanceled)
		c.wake()
	}
}

// Terminate cancels what the session is running and closes the connection, telling the client why. It does not wait.
func (c *Conn) Terminate(reason *Error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.terminate(reason)
}

// Notify queues a notification, which the client gets as soon as it is outside a transaction. It never blocks: a client
// that lets 8 MiB of them pile up is disconnected.
func (c *Conn) Notify(n Notification) {
	const overhead = 64
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.control.backlog += overhead + len(n.Channel) + len(n.Payload); c.control.backlog > maxBacklog {
		c.terminate(errBacklog)
		return
	}
	c.control.notifications = append(c.control.notifications, n)
	c.wake()
}

func (c *Conn) drain() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.control.draining = true
	c.wake()
}

// terminate needs c.mu.
func (c *Conn) terminate(reason *Error) {
	if c.control.ended != nil {
		return
	}
	if reason.Severity != severityFatal {
		reason = asFatal(reason)
	}
	c.control.ended = reason
	c.control.cancel(reason)
	_ = c.socket.SetWriteDeadline(time.Now().Add(farewellTime))
	c.wake()
}

// wake needs c.mu.
func (c *Conn) wake() {
	if c.control.reading && !c.control.interrupted {
		c.control.interrupted = true
		_ = c.socket.SetReadDeadline(longAgo)
	}
}

// await flushes the output and waits until more input has arrived or something else needs attention. An error means
// that the caller must stop reading.
func (c *Conn) await(size int) error {
	if err := c.flush(); err != nil {
		return err
	}
	if deliver, err := c.beginRead(); err != nil {
		return err
	} else if deliver {
		c.sendNotifications()
		return nil
	}
	err := c.in.fill(size)
	c.endRead()
	if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
		c.Terminate(errDisconnected)
	}
	return nil
}

// beginRead marks the connection as reading, unless it must stop or has notifications to deliver first.
func (c *Conn) beginRead() (deliver bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopWatcher()
	switch state := &c.control; {
	case state.ended != nil:
		return false, state.ended
	case state.working && state.ctx.Err() != nil:
		return false, context.Cause(state.ctx)
	case state.draining && (c.resting || c.session == nil):
		return false, errShutdown
	case len(state.notifications) > 0 && c.resting && c.status == TxIdle:
		return true, nil
	}
	c.control.reading = true
	return false, nil
}

func (c *Conn) endRead() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.control.reading = false
	if c.control.interrupted {
		c.control.interrupted = false
		_ = c.socket.SetReadDeadline(time.Time{})
	}
}

// beginWork returns the context for a call of the session, or the reason why there must be no more calls.
func (c *Conn) beginWork() (context.Context, *Error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	state := &c.control
	switch {
	case state.ended != nil:
		return nil, state.ended
	case state.draining && c.resting:
		return nil, errShutdown
	case state.ctx.Err() != nil:
		state.ctx, state.cancel = context.WithCancelCause(context.Background())
	}
	state.working = true
	state.calls++
	return state.ctx, nil
}

// endWork returns the reason why the connection was terminated meanwhile, if it was.
func (c *Conn) endWork() *Error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.control.working = false
	c.stopWatcher()
	return c.control.ended
}

func (c *Conn) sendNotifications() {
	c.mu.Lock()
	pending := c.control.notifications
	c.control.notifications, c.control.backlog = nil, 0
	c.mu.Unlock()
	for _, n := range pending {
		c.send(&pgproto3.NotificationResponse{PID: n.Sender, Channel: wireString(n.Channel), Payload: wireString(n.Payload)})
	}
}
