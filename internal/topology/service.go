// Package topology observes topologies and publishes their conformance reports. It holds their statements; what is
// stored is in ledger, and the relations are in tables.
package topology

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/connections"
	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/topology/ledger"
	"github.com/plumbline-db/plumbline/internal/topology/tables"
	"github.com/plumbline-db/plumbline/sources"
)

// Config is what topologies need from the server.
type Config struct {
	Kinds       []conformance.Kind
	Connections *connections.Service
	// Files is the only folder that topologies read.
	Files fs.FS
}

type service struct {
	Config
	startedAt time.Time

	mu        sync.Mutex
	observers map[string]*observer
	stopped   bool
	// busy counts the goroutines of observers.
	busy sync.WaitGroup
}

// Module returns the feature. It fails if a kind is incomplete or given twice.
func Module(config Config) (module.Module, error) {
	for i, kind := range config.Kinds {
		if err := checkKind(kind, config.Kinds[:i]); err != nil {
			return module.Module{}, fmt.Errorf("the kind of topology %q %w", kind.Name, err)
		}
	}
	s := &service{Config: config, startedAt: ledger.Now(), observers: map[string]*observer{}}
	class := ledger.Topologies.Class(objects.Behavior[ledger.Topology]{
		Plural: "TOPOLOGIES", List: "SELECT name, type, status, observed_at, error FROM conformance.topologies",
		CreateSQL: s.createSQL, Dropped: ledger.Forget, Renamed: ledger.Renamed,
	})
	return module.Module{
		Collections: ledger.Collections,
		Classes:     []objects.Class{class},
		Syntax:      slices.Concat(s.topologySyntax(), s.zoneSyntax(), s.boundsSyntax(), showSyntax()),
		Relations:   tables.All(tables.Describer{CreateSQL: s.createSQL, Interval: s.interval}),
		Events:      ledger.Events,
		Run:         s.run,
	}, nil
}

func checkKind(kind conformance.Kind, earlier []conformance.Kind) error {
	switch {
	case kind.Name == "" || kind.Provider == nil:
		return errors.New("needs a name and a provider")
	case slices.ContainsFunc(earlier, func(k conformance.Kind) bool { return k.Name == kind.Name }):
		return errors.New("is given twice")
	case slices.ContainsFunc(kind.Options, func(o sources.Option) bool { return o.Type == sources.Secret || o.Type == sources.TextOrSecret }):
		return errors.New("has a secret among its options; secrets belong to the connection")
	}
	return nil
}

// kind fails for a topology that was stored by a server with more kinds.
func (s *service) kind(name string) (conformance.Kind, error) {
	if i := slices.IndexFunc(s.Kinds, func(k conformance.Kind) bool { return k.Name == name }); i >= 0 {
		return s.Kinds[i], nil
	}
	return conformance.Kind{}, sqlerr.New(sqlerr.FeatureNotSupported, "this server has no provider for %s topologies", name)
}

func (s *service) interval(t *ledger.Topology) time.Duration {
	kind, _ := s.kind(t.Kind) // without its kind the topology fails at the usual pace
	return cmp.Or(duration(t.With, intervalOption), kind.Interval, defaultInterval)
}

// run keeps one observer at work for each topology.
func (s *service) run(ctx context.Context, c *catalog.Catalog) {
	changed := c.Watch(ctx, ledger.Topologies)
	for {
		for _, t := range ledger.Topologies.All(c.Snapshot()) {
			s.observer(c, t.ID).startWatching()
		}
		s.dismiss(func(id string) bool { return ledger.Topologies.Get(c.Snapshot(), id) == nil })
		select {
		case <-changed:
		case <-ctx.Done():
			s.mu.Lock()
			s.stopped = true
			s.mu.Unlock()
			s.dismiss(func(string) bool { return true })
			s.busy.Wait()
			return
		}
	}
}

// observer returns the one observer of a topology. It serves statements whether or not run has started.
func (s *service) observer(c *catalog.Catalog, id string) *observer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.observers[id] == nil {
		s.observers[id] = newObserver(s, c, id)
	}
	return s.observers[id]
}

func (s *service) dismiss(unwanted func(id string) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, o := range s.observers {
		if unwanted(id) {
			o.cancel()
			delete(s.observers, id)
		}
	}
}

// spawn starts a goroutine that run waits for, unless run is ending.
func (s *service) spawn(work func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.stopped {
		s.busy.Go(work)
	}
	return !s.stopped
}
