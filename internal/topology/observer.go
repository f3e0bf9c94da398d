package topology

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/topology/ledger"
	"github.com/plumbline-db/plumbline/internal/upstream/fault"
)

var (
	errGone = sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "it was dropped, or the server is stopping")
	// errRedefined ends an attempt whose topology was replaced meanwhile.
	errRedefined = errors.New("the topology was redefined")
)

// An observer observes one topology, one round at a time.
type observer struct {
	service *service
	catalog *catalog.Catalog
	id      string
	// ctx ends when the topology is dropped or the server stops.
	ctx    context.Context
	cancel context.CancelFunc
	// pen is held from reading the topology's records for a draft until that is published.
	pen chan struct{}

	watching, resuming sync.Once

	mu sync.Mutex
	// next is the round that has been asked for and has not begun.
	next    *round
	running bool
	// last is the stamp of the latest round, and due is when the one after it is.
	last stamp
	due  time.Time
}

// A round is one observation, shared by all who asked before it began.
type round struct {
	done chan struct{}
	err  error
}

func newObserver(s *service, c *catalog.Catalog, id string) *observer {
	ctx, cancel := context.WithCancel(context.Background())
	return &observer{service: s, catalog: c, id: id, ctx: ctx, cancel: cancel, pen: make(chan struct{}, 1)}
}

// refresh returns when a round that began after the call has been published, or has failed.
func (o *observer) refresh(ctx context.Context) error {
	o.mu.Lock()
	if !o.running {
		if o.running = o.service.spawn(o.drain); !o.running {
			o.mu.Unlock()
			return errGone
		}
	}
	if o.next == nil {
		o.next = &round{done: make(chan struct{})}
	}
	r := o.next
	o.mu.Unlock()
	select {
	case <-r.done:
		return r.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// drain runs rounds until nobody wants another.
func (o *observer) drain() {
	for {
		o.mu.Lock()
		r := o.next
		o.next, o.running = nil, r != nil
		o.mu.Unlock()
		if r == nil {
			return
		}
		for r.err = errRedefined; errors.Is(r.err, errRedefined); {
			r.err = o.attempt()
		}
		if r.err != nil && o.ctx.Err() != nil {
			r.err = errGone
		}
		close(r.done)
	}
}

// attempt observes, and commits either a report or the failure.
func (o *observer) attempt() error {
	snapshot := o.catalog.Snapshot()
	t := ledger.Topologies.Get(snapshot, o.id)
	if t == nil {
		return errGone
	}
	before, startedAt := o.service.stamp(snapshot, t), time.Now()
	defer o.schedule(before, startedAt)
	state := ledger.StateOf(snapshot, o.id)
	var sys *observed.System
	failure := fault.Contain("the provider", func() (err error) {
		sys, err = o.service.observe(o.ctx, snapshot, t, state.KnownStores())
		return err
	})
	if o.ctx.Err() != nil {
		return errGone
	}
	return o.exclusively(o.ctx, func() error {
		var draft *ledger.Draft
		if failure == nil {
			failure = fault.Contain("the report", func() (err error) {
				draft, err = draftOf(o.catalog.Snapshot(), o.id, sys)
				return err
			})
		}
		if failure != nil {
			return errors.Join(o.update(t, func(tx *catalog.Txn, _ *ledger.Topology) {
				ledger.Failed(tx, o.id, sqlerr.From(failure), ledger.Now())
			}), failure)
		}
		return o.update(t, func(tx *catalog.Txn, current *ledger.Topology) {
			ledger.Succeeded(tx, o.id, sys, ledger.Now())
			draft.Publish(tx, current)
		})
	})
}

// draftOf judges a system against the declarations that are stored.
func draftOf(r catalog.Reader, id string, sys *observed.System) (*ledger.Draft, error) {
	declarations, err := ledger.LoadDeclarations(r, id)
	if err != nil {
		return nil, err
	}
	return ledger.NewDraft(sys, declarations, ledger.Offenders.Under(r, id), ledger.Now()), nil
}

// exclusively runs work while nothing else publishes for the topology.
func (o *observer) exclusively(ctx context.Context, work func() error) error {
	select {
	case o.pen <- struct{}{}:
		defer func() { <-o.pen }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// update commits a change, provided that the topology is still defined as t is.
func (o *observer) update(t *ledger.Topology, change func(tx *catalog.Txn, current *ledger.Topology)) error {
	return o.catalog.Update(func(tx *catalog.Txn) error {
		switch current := ledger.Topologies.Get(tx, o.id); {
		case current == nil:
			return errGone
		case !current.SameDefinition(t):
			return errRedefined
		default:
			o.resuming.Do(func() { ledger.Resumed(tx, o.id, o.service.startedAt, 2*o.service.interval(t)) })
			change(tx, current)
			return nil
		}
	})
}
