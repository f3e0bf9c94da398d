package topology

import (
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/connections"
	"github.com/plumbline-db/plumbline/internal/topology/ledger"
)

const (
	// filePoll is how often a file is looked at. Polling works on every file system, and sees a link being moved.
	filePoll = 500 * time.Millisecond
	// restFactor keeps a slow observation from being repeated, unasked, for more than a fifth of the time.
	restFactor = 4
	// longestRest bounds what restFactor adds, so that a timeout does not put off the next attempt for long.
	longestRest = time.Minute
)

func (o *observer) startWatching() {
	o.watching.Do(func() { o.service.spawn(o.watch) })
}

// watch asks for a round whenever one is due or the last is out of date, until the observer is dismissed.
func (o *observer) watch() {
	changed := o.catalog.Watch(o.ctx, slices.Concat(connections.Watched, []catalog.Declared{ledger.Topologies})...)
	for o.ctx.Err() == nil {
		snapshot := o.catalog.Snapshot()
		t := ledger.Topologies.Get(snapshot, o.id)
		if t == nil {
			return
		}
		pause := o.untilDue(o.service.stamp(snapshot, t))
		if pause <= 0 {
			_ = o.refresh(o.ctx) // the round has recorded its failure
			pause = minInterval
		}
		if t.Path != "" {
			pause = min(pause, filePoll)
		}
		select {
		case <-time.After(pause):
		case <-changed:
		case <-o.ctx.Done():
		}
	}
}

func (o *observer) untilDue(current stamp) time.Duration {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.running:
		return minInterval
	case !o.last.equal(current):
		return 0
	}
	return time.Until(o.due)
}

// schedule notes an observation that began at startedAt and has just ended.
func (o *observer) schedule(observed stamp, startedAt time.Time) {
	rest := max(o.service.interval(observed.definition), min(restFactor*time.Since(startedAt), longestRest))
	o.mu.Lock()
	defer o.mu.Unlock()
	o.last, o.due = observed, time.Now().Add(rest)
}
