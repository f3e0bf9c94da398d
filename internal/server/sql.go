package server

import (
	"context"
	"crypto/tls"
	"net"

	"github.com/plumbline-db/plumbline/internal/buildinfo"
	"github.com/plumbline-db/plumbline/internal/params"
	"github.com/plumbline-db/plumbline/internal/session"
	"github.com/plumbline-db/plumbline/pgwire"
)

// serveSQL runs --init first, so that no client sees half of it.
func (s *Server) serveSQL(ctx context.Context, listener net.Listener, certificate *tls.Config) error {
	s.openSessions(certificate != nil)
	if err := s.runInit(ctx); err != nil {
		return err
	}
	wire := pgwire.NewServer(s.sessions, pgwire.Config{
		TLS: certificate, Logger: s.config.Log, MaxMessageSize: int(min(s.config.MessageSize, 1<<30)),
		MaxConnections: s.config.Limits.Connections, AuthTimeout: s.config.AuthTimeout, WriteTimeout: s.config.WriteTimeout,
	})
	s.sqlAddr = listener.Addr()
	go wire.Serve(listener)
	s.onStop(func(drain context.Context) error {
		if wire.Shutdown(drain) != nil {
			s.config.Log.Warn("cancelled the statements that were still running", "after", drainTime)
		}
		return nil
	})
	return nil
}

func (s *Server) openSessions(offersTLS bool) {
	s.sessions = session.NewHandler(session.Config{
		Catalog: s.catalog, Relations: s.features.Relations, Grammar: s.features.Grammar, Functions: s.features.Functions,
		Names: s.features.Names, Hub: s.hub, Parameter: params.Value, Version: buildinfo.Version, TLS: offersTLS, Limits: s.config.Limits,
	})
}

// Local opens a session inside the process, as a role that it does not authenticate. The caller must close it.
func (s *Server) Local(role string) (*session.Local, error) { return s.sessions.Local(role) }
