package schedule

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/sources"
)

// errReplaced says that the worker has stopped, or is about to, because its source was changed or dropped.
var errReplaced = errors.New("the source was changed")

// A worker checks one source with one checker. It is replaced when the source needs another checker.
type worker struct {
	catalog *catalog.Catalog
	source  *ledger.Source
	target  target
	stop    context.CancelFunc
	stopped <-chan struct{}
	wake    chan struct{}

	// definition is the latest record for which SameChecks holds. The scheduler owns it.
	definition *ledger.Source

	// known is the last answer that the catalog was found to hold. run owns it.
	known answer

	mu       sync.Mutex
	assigned assignment
	agenda   agenda
	demanded *round // what CHECK SCHEMA waits for; it has not begun
	// leaveQueue ends the wait for a place in the pool.
	leaveQueue context.CancelFunc
}

type assignment struct {
	Pace
	pool *pool
}

// A round is one check, as those who wait for it see it.
type round struct {
	done chan struct{}
	err  error
}

func (w *worker) signal() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *worker) assign(assigned assignment) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if assigned.pool != w.assigned.pool && w.leaveQueue != nil {
		w.leaveQueue()
	}
	if assigned != w.assigned {
		w.assigned = assigned
		w.signal()
	}
}

func (w *worker) hint() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.agenda.hint(time.Now())
	w.signal()
}

func (w *worker) demand(ctx context.Context) error {
	w.mu.Lock()
	if w.demanded == nil {
		w.demanded = &round{done: make(chan struct{})}
	}
	awaited := w.demanded
	w.mu.Unlock()
	w.signal()
	select {
	case <-awaited.done:
		return awaited.err
	case <-w.stopped:
		return errReplaced
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (w *worker) run(ctx context.Context) {
	checker, err := w.target.open()
	if err != nil {
		checker = unopened{err}
	}
	defer Close(checker)
	if follower, can := checker.(sources.Follower); can && w.source.Settings.Follow {
		var following sync.WaitGroup
		following.Go(func() { w.follow(ctx, follower) })
		defer following.Wait()
	}
	for w.sleep(ctx) {
		w.takeTurn(ctx, checker)
	}
}

// unopened fails every check with the reason why there is no checker.
type unopened struct{ err error }

func (u unopened) Check(context.Context, sources.Request) (sources.Schema, error) {
	return sources.Schema{}, u.err
}

func (unopened) Close() error { return nil }

// sleep returns true when a check is due, and false when the worker is to stop.
func (w *worker) sleep(ctx context.Context) bool {
	for ctx.Err() == nil {
		w.mu.Lock()
		wait, demanded := time.Until(w.agenda.due(w.assigned.Interval)), w.demanded != nil
		w.mu.Unlock()
		if demanded || wait <= 0 {
			return true
		}
		select {
		case <-time.After(wait):
		case <-w.wake:
		case <-ctx.Done():
		}
	}
	return false
}

// takeTurn waits for a place and checks, unless the source moves to another replica first.
func (w *worker) takeTurn(ctx context.Context, checker sources.Checker) {
	queued, leaveQueue := context.WithCancel(ctx)
	defer leaveQueue()
	w.mu.Lock()
	w.leaveQueue = leaveQueue
	pool, slow := w.assigned.pool, w.agenda.wasSlow()
	w.mu.Unlock()
	release, err := pool.acquire(queued, w.source.Upstream.ConnectionID, slow)
	if err != nil {
		return
	}
	defer release()

	w.mu.Lock()
	w.agenda.begin(time.Now())
	awaited, timeout := w.demanded, w.assigned.Timeout
	w.demanded = nil
	w.mu.Unlock()

	err = w.check(ctx, checker, timeout)

	w.mu.Lock()
	w.agenda.end(time.Now(), err != nil)
	w.mu.Unlock()
	if awaited != nil {
		awaited.err = err
		close(awaited.done)
	}
}
