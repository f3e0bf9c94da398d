package server

import (
	"context"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/drift"
	"github.com/plumbline-db/plumbline/internal/files"
	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/secrets"
	"github.com/plumbline-db/plumbline/internal/session"
	"github.com/plumbline-db/plumbline/internal/session/notify"
	"github.com/plumbline-db/plumbline/internal/store"
	"github.com/plumbline-db/plumbline/sources"
)

// A Standalone is a server for one run of `plumbline check`. It has no port and no data folder, contacts an upstream only
// when a statement asks, and accepts no change unasked.
type Standalone struct{ server *Server }

// StartStandalone runs config.Init, and gives each source the baseline under its name, if there is one.
func StartStandalone(ctx context.Context, config Config, baselines map[string]sources.Schema) (*Standalone, error) {
	s := &Server{config: config, hub: &notify.Hub{}}
	folder, err := files.NewFolder(config.FilesDir, "")
	if err != nil {
		return nil, err
	}
	if s.features, err = assemble(&s.config, folder); err != nil {
		return nil, err
	}
	scratch, err := store.Scratch()
	if err != nil {
		return nil, err
	}
	if s.catalog, err = s.features.OpenCatalog(scratch, s.announce); err != nil {
		return nil, err
	}
	if s.features.vault.Key, err = secrets.RandomKey(); err != nil {
		return nil, err
	}
	if err := roles.Bootstrap(s.catalog, ""); err != nil {
		return nil, err
	}
	if err := s.prepareModules(ctx); err != nil {
		return nil, err
	}
	s.openSessions(false)
	alone := &Standalone{s}
	if err = s.runInit(ctx); err == nil {
		err = s.catalog.Update(func(tx *catalog.Txn) error { return drift.CheckOnDemandOnly(tx, baselines, roles.FirstName) })
	}
	if err != nil {
		alone.Stop()
		return nil, err
	}
	return alone, nil
}

// Session opens a session of the administrator.
func (s *Standalone) Session() (*session.Local, error) {
	return s.server.sessions.Local(roles.FirstName)
}

// RequireNamed is drift.RequireNamed, for a source that has been checked.
func (s *Standalone) RequireNamed(source string, upstreamOnly bool) error {
	return drift.RequireNamed(s.server.catalog.Snapshot(), source, upstreamOnly)
}

// AcceptAll makes what was last observed the baseline of every source, and returns those baselines.
func (s *Standalone) AcceptAll() (map[string]sources.Schema, error) {
	err := s.server.catalog.Update(func(tx *catalog.Txn) error { return drift.AcceptAll(tx, roles.FirstName) })
	return s.Baselines(), err
}

// Baselines returns, by source, those that checks compare with.
func (s *Standalone) Baselines() map[string]sources.Schema {
	return drift.Baselines(s.server.catalog.Snapshot())
}

// Stop ends what statements have started.
func (s *Standalone) Stop() {
	ended, end := context.WithCancel(context.Background())
	end()
	for _, m := range s.server.features.modules {
		if m.Run != nil {
			m.Run(ended, s.server.catalog) // a loop's way out is what stops its workers
		}
	}
}
