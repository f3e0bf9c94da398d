package registry

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/plumbline-db/plumbline/internal/upstream/shared"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	// burst is how much of its allowance an idle client may spend at once.
	burst = 500 * time.Millisecond
	// longestWait is the longest Retry-After that a request sits out. Under a longer one, requests fail unsent.
	longestWait = 30 * time.Second
	// longestPause keeps a mistaken Retry-After from silencing a registry's sources for good.
	longestPause = 15 * time.Minute
)

var errRateLimited = errors.New("it is limiting the rate of requests (HTTP 429)")

// gates has one gate for each registry's host: a registry counts requests whichever connection or key they come from.
var gates = shared.Clients[*gate]{
	Open:  func(sources.Connection) (*gate, error) { return &gate{}, nil },
	Close: func(*gate) {},
}

// A Waiter sleeps for a rate limit. sources.Request is one.
type Waiter interface {
	Wait(ctx context.Context, d time.Duration) error
}

// A gate spaces out the requests to one registry, in order of arrival.
type gate struct {
	mu     sync.Mutex
	next   time.Time // the next request's turn
	reopen time.Time // the end of the last Retry-After
}

// pass waits for a turn that lasts spacing.
func (g *gate) pass(ctx context.Context, waiter Waiter, spacing time.Duration) error {
	for {
		wait, err := g.reserve(time.Now(), spacing)
		if err != nil {
			return err
		}
		if err := waiter.Wait(ctx, wait); err != nil {
			return err
		}
		if g.isOpen(time.Now()) { // another request may have met a 429 meanwhile
			return nil
		}
	}
}

func (g *gate) reserve(now time.Time, spacing time.Duration) (time.Duration, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.reopen.Sub(now) > longestWait {
		return 0, errRateLimited
	}
	turn := later(later(g.next, g.reopen), now.Add(-burst).Add(min(spacing, burst)))
	g.next = turn.Add(spacing)
	return turn.Sub(now), nil
}

func (g *gate) isOpen(now time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return !now.Before(g.reopen)
}

func (g *gate) closeFor(now time.Time, pause time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.reopen = later(g.reopen, now.Add(min(pause, longestPause)))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// retryAfter reads either form of the header, and is a second if there is none.
func retryAfter(header http.Header, now time.Time) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(text); err == nil {
		return date.Sub(now)
	}
	return time.Second
}
