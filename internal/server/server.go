// Package server puts the features together over one data folder, and starts and stops them in order.
package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/files"
	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/session"
	"github.com/plumbline-db/plumbline/internal/session/notify"
	"github.com/plumbline-db/plumbline/internal/store"
)

// drainTime is how long running statements and requests may go on once the server is told to stop.
const drainTime = 10 * time.Second

// A Server is a running Plumbline.
type Server struct {
	config   Config
	store    *store.Store
	features *Features
	catalog  *catalog.Catalog
	hub      *notify.Hub
	sessions *session.Handler
	site     site

	sqlAddr, httpAddr net.Addr
	// stops undo what has been started, last first.
	stops []func(drain context.Context) error
}

// Start returns once the server answers. It waits for no upstream. ctx bounds the start alone.
func Start(ctx context.Context, config Config) (*Server, error) {
	s := &Server{config: config, hub: &notify.Hub{}}
	if err := s.start(ctx); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

func (s *Server) start(ctx context.Context) error {
	certificate, err := s.config.tls()
	if err != nil {
		return err
	}
	if err := s.openCatalog(); err != nil {
		return err
	}
	s.serveBackups()
	sql, err := s.listen("--listen", s.config.Listen)
	if err != nil {
		return err
	}
	var web net.Listener
	if s.config.HTTP != "off" {
		if web, err = s.listen("--http", s.config.HTTP); err != nil {
			return err
		}
		s.serveHTTP(web, certificate)
	}
	if err := s.startModules(ctx); err != nil {
		return err
	}
	if err := s.serveSQL(ctx, sql, certificate); err != nil {
		return err
	}
	if web != nil {
		s.openSite()
	}
	return nil
}

func (s *Server) openCatalog() (err error) {
	if s.store, err = store.Open(s.config.DataDir, s.config.Log); err != nil {
		return err
	}
	s.onStop(func(context.Context) error { return s.store.Close() })
	folder, err := files.NewFolder(s.config.FilesDir, s.config.DataDir)
	if err != nil {
		return err
	}
	if s.features, err = assemble(&s.config, folder); err != nil {
		return err
	}
	if s.catalog, err = s.features.OpenCatalog(s.store, s.announce); err != nil {
		return fmt.Errorf("the catalog in %s cannot be read: %w", s.config.DataDir, err)
	}
	if err := s.features.vault.Unlock(s.catalog.Snapshot(), s.config.DataDir); err != nil {
		return err
	}
	return roles.Bootstrap(s.catalog, s.config.Password)
}

// listen judges the address that it will bind, since a name can resolve to anything.
func (s *Server) listen(flag, address string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	if !resolved.IP.IsLoopback() && !roles.PasswordsRequired(s.catalog.Snapshot()) {
		return nil, fmt.Errorf("%s %s is not a loopback address, and no password exists yet; set PLUMBLINE_PASSWORD", flag, address)
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s: %w; stop what listens there, such as a demo, or give another address", flag, err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	s.onStop(func(context.Context) error {
		_ = listener.Close() // closed already if it was served
		return nil
	})
	return listener, nil
}

func (s *Server) prepareModules(ctx context.Context) error {
	for _, m := range s.features.modules {
		if m.Start == nil {
			continue
		}
		if err := m.Start(ctx, s.catalog); err != nil {
			return err
		}
	}
	return nil
}

func (s *Server) startModules(ctx context.Context) error {
	if err := s.prepareModules(ctx); err != nil {
		return err
	}
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	var loops sync.WaitGroup
	for _, m := range s.features.modules {
		if m.Run != nil {
			loops.Go(func() { m.Run(running, s.catalog) })
		}
	}
	s.onStop(func(context.Context) error {
		stop()
		loops.Wait()
		return nil
	})
	return nil
}

func (s *Server) onStop(stop func(drain context.Context) error) { s.stops = append(s.stops, stop) }

// SQLAddr returns where the server speaks the PostgreSQL protocol.
func (s *Server) SQLAddr() net.Addr { return s.sqlAddr }

// HTTPAddr returns where the server speaks HTTP, or nil.
func (s *Server) HTTPAddr() net.Addr { return s.httpAddr }

// Stop lets running statements finish for a short while, ends everything, and releases the data folder.
func (s *Server) Stop() (err error) {
	drain, cancel := context.WithTimeout(context.Background(), drainTime)
	defer cancel()
	for _, stop := range slices.Backward(s.stops) {
		err = errors.Join(err, stop(drain))
	}
	s.stops = nil
	return err
}
