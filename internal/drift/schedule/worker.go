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
	clock   *clock
	source  *ledger.Source
	target  target
	stop    context.CancelFunc
	stopped <-chan struct{}
	// run checks while a check is due and has a place. A worker that waits for either sleeps, and has no goroutine, whose
	// stack would be a third of a source's memory.
	run func()

	// definition is the latest record for which SameChecks holds. The scheduler owns it.
	definition *ledger.Source

	// known is the last answer that the catalog was found to hold. run owns it.
	known answer

	mu       sync.Mutex
	asleep   bool
	alarm    *alarm  // set while the worker sleeps until a check is due
	ticket   *ticket // set from when a check is due until it begins
	assigned assignment
	agenda   agenda
	demanded *round // what CHECK SCHEMA waits for; it has not begun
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

func (w *worker) wake() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.signal()
}

// signal makes a sleeping worker look at its agenda again. It needs w.mu.
func (w *worker) signal() {
	if w.alarm != nil {
		w.clock.cancel(w.alarm)
		w.alarm = nil
	}
	if w.asleep {
		w.asleep = false
		go w.run()
	}
}

func (w *worker) assign(assigned assignment) {
	w.mu.Lock()
	defer w.mu.Unlock()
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
	w.signal()
	w.mu.Unlock()
	select {
	case <-awaited.done:
		return awaited.err
	case <-w.stopped:
		return errReplaced
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// start runs the worker until ctx ends, and then calls done.
func (w *worker) start(ctx context.Context, done func()) {
	checker, err := w.target.open()
	if err != nil {
		checker = unopened{err}
	}
	var following sync.WaitGroup
	if follower, can := checker.(sources.Follower); can && w.source.Settings.Follow {
		following.Go(func() { w.follow(ctx, follower) })
	}
	w.run = func() {
		for {
			place, asleep := w.nextTurn(ctx)
			switch {
			case asleep:
				return
			case place == nil:
				following.Wait()
				Close(checker)
				done()
				return
			}
			w.takeTurn(ctx, checker)
			place.release()
		}
	}
	context.AfterFunc(ctx, w.wake)
	w.run()
}

// unopened fails every check with the reason why there is no checker.
type unopened struct{ err error }

func (u unopened) Check(context.Context, sources.Request) (sources.Schema, error) {
	return sources.Schema{}, u.err
}

func (unopened) Close() error { return nil }

// nextTurn returns a place for a check that is due, or puts the worker to sleep. It does neither once ctx has ended.
func (w *worker) nextTurn(ctx context.Context) (place *ticket, asleep bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	stopped := ctx.Err() != nil
	if w.ticket != nil && (stopped || w.ticket.pool != w.assigned.pool) {
		w.ticket.release()
		w.ticket = nil
	}
	if stopped {
		return nil, false
	}
	if w.ticket == nil {
		if wait := time.Until(w.agenda.due(w.assigned.Interval)); wait > 0 && w.demanded == nil {
			w.alarm = w.clock.set(wait, w.wake)
		} else {
			w.ticket = w.assigned.pool.join(w.source.Upstream.ConnectionID, w.agenda.wasSlow(), w.wake)
		}
	}
	if w.ticket != nil && w.ticket.admitted() {
		place, w.ticket = w.ticket, nil
	}
	w.asleep = place == nil
	return place, w.asleep
}

func (w *worker) takeTurn(ctx context.Context, checker sources.Checker) {
	w.mu.Lock()
	w.agenda.begin(time.Now())
	awaited, timeout := w.demanded, w.assigned.Timeout
	w.demanded = nil
	w.mu.Unlock()

	err := w.check(ctx, checker, timeout)

	w.mu.Lock()
	w.agenda.end(time.Now(), err != nil)
	w.mu.Unlock()
	if awaited != nil {
		awaited.err = err
		close(awaited.done)
	}
}
