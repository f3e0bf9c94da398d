// Package schedule checks each source when it is due, follows its stream if asked to, and commits what it finds.
//
// Each source has a worker of its own, so that none waits for another's upstream. The workers are a function of the
// catalog: whatever changes there, reconcile makes them match.
package schedule

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/connections"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

const (
	pruneInterval = time.Hour
	// restFactor times as long as reconcile took passes before Run calls it again. It looks at every source, so without
	// a rest a script that creates many would cost their number squared.
	restFactor = 4
)

// A Scheduler is safe for concurrent use. It serves one catalog.
type Scheduler struct {
	upstreams Upstreams
	clusters  Clusters
	// environment is what a worker depends on besides its source.
	environment []catalog.Declared
	running     sync.WaitGroup
	clock       clock

	mu         sync.Mutex
	stopped    bool
	reconciled *catalog.Snapshot
	workers    map[string]*worker
	pools      map[string]*pool
}

// New returns a Scheduler that starts no worker before Run or Check is called.
func New(upstreams Upstreams, clusters Clusters) *Scheduler {
	return &Scheduler{
		upstreams: upstreams, clusters: clusters, environment: slices.Concat(connections.Watched, clusters.Watched()),
		workers: map[string]*worker{}, pools: map[string]*pool{},
	}
}

// Run keeps the workers in step with the catalog until ctx ends, and then waits for them.
func (s *Scheduler) Run(ctx context.Context, c *catalog.Catalog) {
	changed := c.Watch(ctx, append([]catalog.Declared{ledger.Sources}, s.environment...)...)
	prune := time.NewTimer(0)
	defer prune.Stop()
	for {
		began := time.Now()
		s.reconcile(c)
		select {
		case <-time.After(restFactor * time.Since(began)):
		case <-ctx.Done():
		}
		select {
		case <-changed:
		case <-prune.C:
			prune.Reset(pruneInterval)
			housekeep(c, func(tx *catalog.Txn) { ledger.Prune(tx, time.Now()) })
		case <-ctx.Done():
			s.stop()
			housekeep(c, func(tx *catalog.Txn) {
				for _, progress := range ledger.Progresses.All(tx) {
					ledger.SaveCheckedAt(tx, progress.SourceID)
				}
			})
			return
		}
	}
}

func housekeep(c *catalog.Catalog, change func(*catalog.Txn)) {
	err := c.Update(func(tx *catalog.Txn) error {
		change(tx)
		return nil
	})
	if err != nil {
		slog.Error("could not update the sources' records", "error", err)
	}
}

func (s *Scheduler) stop() {
	s.mu.Lock()
	s.stopped = true
	for _, w := range s.workers {
		w.stop()
	}
	clear(s.workers)
	s.mu.Unlock()
	s.running.Wait()
}

// Check returns when the outcome of a check that began after this call is visible. Concurrent calls share one check.
func (s *Scheduler) Check(ctx context.Context, c *catalog.Catalog, source *ledger.Source) error {
	for {
		s.reconcile(c)
		s.mu.Lock()
		w, stopped, view := s.workers[source.ID], s.stopped, ledger.Views.Get(s.reconciled, source.ID)
		s.mu.Unlock()
		switch {
		case stopped:
			return sqlerr.New(sqlerr.AdminShutdown, "the server is shutting down")
		case view == nil:
			return sqlerr.New(sqlerr.UndefinedObject, `source "%s" was dropped`, source.Name)
		case w == nil:
			return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, `source "%s" is paused`, source.Name).
				WithHint("%s", ledger.Health{Paused: true}.Problem().Hint)
		}
		if err := w.demand(ctx); !errors.Is(err, errReplaced) {
			return err
		}
	}
}

func (s *Scheduler) reconcile(c *catalog.Catalog) {
	s.mu.Lock()
	defer s.mu.Unlock()
	snapshot := c.Snapshot()
	settled := snapshot.Same(s.reconciled, s.environment...)
	if s.stopped || settled && snapshot.Same(s.reconciled, ledger.Sources) {
		s.reconciled = snapshot
		return
	}
	s.reconciled = snapshot
	resolve, paceOf := s.upstreams.resolver(snapshot), Paces(s.clusters, snapshot)
	workers, pools := make(map[string]*worker, len(s.workers)), map[string]*pool{}
	for _, source := range ledger.Sources.All(snapshot) {
		pace := paceOf(source)
		if pace.Replica.ID == "" {
			continue
		}
		assigned := assignment{pace, s.pool(pools, pace.Replica)}
		w := s.workers[source.ID]
		if w == nil || !settled || w.definition != source {
			w = s.refresh(c, w, source, s.upstreams.target(source, resolve), assigned)
		}
		workers[source.ID] = w
	}
	for id, w := range s.workers {
		if workers[id] == nil {
			w.stop()
		}
	}
	s.workers, s.pools = workers, pools
}

// pool carries a replica's pool over into pools, or makes one.
func (s *Scheduler) pool(pools map[string]*pool, replica Replica) *pool {
	if pools[replica.ID] == nil {
		if pools[replica.ID] = s.pools[replica.ID]; pools[replica.ID] == nil {
			pools[replica.ID] = newPool()
		}
		pools[replica.ID].setLimit(replica.Concurrency)
	}
	return pools[replica.ID]
}

// refresh returns the worker that the source should have, which is old if its checker still serves.
func (s *Scheduler) refresh(c *catalog.Catalog, old *worker, source *ledger.Source, t target, assigned assignment) *worker {
	if old != nil && old.definition.SameChecks(source) && old.target.revision() == t.revision() {
		old.definition = source
		old.assign(assigned)
		return old
	}
	var lastCheck time.Time
	if old != nil {
		old.stop()
	} else if p := ledger.Progresses.Get(s.reconciled, source.ID); p != nil && p.Checked != nil && p.Checked.SameChecks(source) {
		lastCheck = p.CheckedAt // CREATE SOURCE has just looked
	}
	ctx, stop := context.WithCancel(context.Background())
	w := &worker{
		catalog: c, clock: &s.clock, source: source, definition: source, target: t,
		stop: stop, stopped: ctx.Done(), assigned: assigned, agenda: newAgenda(lastCheck),
	}
	s.running.Add(1)
	go w.start(ctx, s.running.Done)
	return w
}
