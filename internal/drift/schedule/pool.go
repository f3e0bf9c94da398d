package schedule

import (
	"context"
	"slices"
	"sync"
	"time"
)

// slowAfter is how long a check may keep those of other connections waiting.
const slowAfter = time.Second

// A pool is one replica's places for checks. It runs up to limit of them at once, in order of arrival, except that a
// slow check counts only against its own connection. Hung upstreams therefore cannot take every place.
type pool struct {
	mu           sync.Mutex
	limit        int
	brisk        int            // running checks that are not slow
	byConnection map[string]int // all running checks
	waiting      []*place
}

type place struct {
	connection string
	slow       bool
	running    bool
	granted    chan struct{}
}

func newPool() *pool { return &pool{byConnection: map[string]int{}} }

func (p *pool) setLimit(limit int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if limit = max(limit, 1); limit != p.limit {
		p.limit = limit
		p.admit()
	}
}

// acquire waits for a place. slow says that the source's last check was.
func (p *pool) acquire(ctx context.Context, connection string, slow bool) (release func(), err error) {
	claim := &place{connection: connection, slow: slow, granted: make(chan struct{})}
	p.mu.Lock()
	// Whoever is waiting does not fit, or would have been admitted.
	if p.fits(claim) {
		p.start(claim)
	} else {
		p.waiting = append(p.waiting, claim)
	}
	p.mu.Unlock()
	select {
	case <-claim.granted:
	case <-ctx.Done():
		p.leave(claim)
		return nil, ctx.Err()
	}
	timer := time.AfterFunc(slowAfter, func() { p.markSlow(claim) })
	return func() {
		timer.Stop()
		p.leave(claim)
	}, nil
}

func (p *pool) fits(claim *place) bool {
	return (claim.slow || p.brisk < p.limit) && p.byConnection[claim.connection] < p.limit
}

func (p *pool) start(claim *place) {
	claim.running = true
	p.byConnection[claim.connection]++
	if !claim.slow {
		p.brisk++
	}
	close(claim.granted)
}

func (p *pool) admit() {
	p.waiting = slices.DeleteFunc(p.waiting, func(claim *place) bool {
		if p.fits(claim) {
			p.start(claim)
		}
		return claim.running
	})
}

func (p *pool) markSlow(claim *place) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if claim.running && !claim.slow {
		claim.slow = true
		p.brisk--
		p.admit()
	}
}

func (p *pool) leave(claim *place) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !claim.running {
		p.waiting = slices.DeleteFunc(p.waiting, func(other *place) bool { return other == claim })
		return
	}
	claim.running = false
	if p.byConnection[claim.connection]--; p.byConnection[claim.connection] == 0 {
		delete(p.byConnection, claim.connection)
	}
	if !claim.slow {
		p.brisk--
	}
	p.admit()
}
