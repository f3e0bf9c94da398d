package pgwire

import (
	"errors"
	"os"
	"time"
)

const patrolInterval = 250 * time.Millisecond

// sighting is what a connection was doing when the patrol last passed.
type sighting struct {
	calls        uint64
	writes       uint64
	writingSince time.Time
}

// patrol finds clients that have stopped reading, and watches for the disconnection of those whose statement is taking
// long. One slow ticker does this for all, so that a quick statement pays for no timer and no goroutine.
func (s *Server) patrol(stop <-chan struct{}) {
	ticker := time.NewTicker(patrolInterval)
	defer ticker.Stop()
	previous, current := map[*Conn]sighting{}, map[*Conn]sighting{}
	for {
		select {
		case <-stop:
			return
		case now := <-ticker.C:
			for _, c := range s.connections() {
				current[c] = c.inspect(previous[c], now)
			}
			clear(previous)
			previous, current = current, previous
		}
	}
}

func (c *Conn) inspect(last sighting, now time.Time) sighting {
	c.mu.Lock()
	defer c.mu.Unlock()
	state := &c.control
	seen := sighting{calls: state.calls, writes: c.writes.Load(), writingSince: now}
	if seen.writes%2 == 1 && seen.writes == last.writes {
		seen.writingSince = last.writingSince
		if now.Sub(seen.writingSince) >= c.server.config.WriteTimeout {
			c.terminate(errStalled)
		}
	}
	if state.working && seen.calls == last.calls && !state.reading && state.watcher == nil {
		state.watcher = make(chan struct{})
		go c.watch(state.watcher, state.cancel)
	}
	return seen
}

// watch reads ahead while the session works, since only a read reveals that the client has gone.
func (c *Conn) watch(done chan<- struct{}, cancel func(error)) {
	defer close(done)
	if err := c.in.readAhead(); err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
		c.gone.Store(true)
		cancel(errDisconnected)
	}
}

// stopWatcher takes the reader back from the watcher. It needs c.mu, which the watcher therefore never takes.
func (c *Conn) stopWatcher() {
	if c.control.watcher == nil {
		return
	}
	_ = c.socket.SetReadDeadline(longAgo)
	<-c.control.watcher
	_ = c.socket.SetReadDeadline(time.Time{})
	c.control.watcher = nil
	if c.gone.Load() {
		c.terminate(errDisconnected)
	}
}
