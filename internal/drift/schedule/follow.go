package schedule

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	firstReconnect = 250 * time.Millisecond
	// publishInterval is how far the counters may lag the stream.
	publishInterval = 100 * time.Millisecond
)

// follow keeps a follower running. What it sees only brings checks forward, so nothing is lost when it breaks.
func (w *worker) follow(ctx context.Context, follower sources.Follower) {
	for failures := 1; ; failures++ {
		began := time.Now()
		err := w.listen(ctx, follower)
		if ctx.Err() != nil {
			return
		}
		if err == nil {
			err = errors.New("the stream ended")
		}
		w.setFollowProblem(ctx, ledger.ProblemOf(withCode(err, sqlerr.ConnectionFailure)))
		if time.Since(began) > longestRetry {
			failures = 1
		}
		wait := backoff(firstReconnect, failures, longestRetry)
		select {
		case <-time.After(wait - rand.N(wait/10)):
		case <-ctx.Done():
			return
		}
	}
}

// listen runs the follower once, and publishes what it reports.
func (w *worker) listen(ctx context.Context, follower sources.Follower) error {
	seen := &tally{pending: make(chan struct{}, 1)}
	ended := make(chan error, 1)
	go func() {
		ended <- guarded(func() error {
			return follower.Follow(ctx, func(event sources.Event) {
				// What happened before the stream began is unknown, so its start is a hint too.
				if first := seen.add(event); first || event.Hint {
					w.hint()
				}
			})
		})
	}()
	pending, rested := seen.pending, (<-chan time.Time)(nil)
	for {
		select {
		case <-pending:
			w.publish(ctx, seen)
			pending, rested = nil, time.After(publishInterval)
		case <-rested:
			pending = seen.pending
		case err := <-ended:
			w.publish(ctx, seen)
			return err
		}
	}
}

func (w *worker) publish(ctx context.Context, seen *tally) {
	total, byTable, dirty := seen.take()
	if !dirty {
		return
	}
	w.commitFollowed(ctx, func(tx *catalog.Txn, view *ledger.View) {
		ledger.SetHealth(tx, view.ID, func(h *ledger.Health) { h.Follow = ledger.Problem{} })
		ledger.SetProgress(tx, view.ID, func(p *ledger.Progress) {
			p.Total = plus(p.Total, total)
			if len(byTable) == 0 {
				return
			}
			merged := make(map[sources.TableName]ledger.Counters, len(p.ByTable))
			maps.Copy(merged, p.ByTable)
			for name, counters := range byTable {
				merged[name] = plus(merged[name], counters)
			}
			p.ByTable = merged
		})
	})
}

func (w *worker) setFollowProblem(ctx context.Context, problem ledger.Problem) {
	w.commitFollowed(ctx, func(tx *catalog.Txn, view *ledger.View) {
		ledger.SetHealth(tx, view.ID, func(h *ledger.Health) { h.Follow = problem })
	})
}

func (w *worker) commitFollowed(ctx context.Context, change func(*catalog.Txn, *ledger.View)) {
	err := w.update(ctx, func(tx *catalog.Txn, view *ledger.View) error {
		change(tx, view)
		return nil
	})
	if err != nil && !errors.Is(err, errReplaced) {
		slog.Error("could not record what a follower saw", "source", w.source.ID, "error", err)
	}
}

// A tally adds up a follower's events between two publications.
type tally struct {
	pending chan struct{}

	mu             sync.Mutex
	started, dirty bool
	total          ledger.Counters
	byTable        map[sources.TableName]ledger.Counters
}

func (t *tally) add(event sources.Event) (first bool) {
	counters := ledger.Counters{
		Messages: event.Messages, Bytes: event.Bytes, Updates: event.Updates,
		Known: event.Known, Committed: event.Committed, HasOffsets: event.HasOffsets,
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if event.Table != (sources.TableName{}) {
		if t.byTable == nil {
			t.byTable = map[sources.TableName]ledger.Counters{}
		}
		t.byTable[event.Table] = plus(t.byTable[event.Table], counters)
		counters.HasOffsets = false
	}
	t.total = plus(t.total, counters)
	first, t.started, t.dirty = !t.started, true, true
	select {
	case t.pending <- struct{}{}:
	default:
	}
	return first
}

func (t *tally) take() (total ledger.Counters, byTable map[sources.TableName]ledger.Counters, dirty bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	total, byTable, dirty = t.total, t.byTable, t.dirty
	t.total, t.byTable, t.dirty = ledger.Counters{}, nil, false
	return total, byTable, dirty
}

// plus adds counts, and takes the later offsets.
func plus(sum, more ledger.Counters) ledger.Counters {
	sum.Messages += more.Messages
	sum.Bytes += more.Bytes
	sum.Updates += more.Updates
	if more.HasOffsets {
		sum.Known, sum.Committed, sum.HasOffsets = more.Known, more.Committed, true
	}
	return sum
}
