package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/plumbline-db/plumbline/internal/console"
	"github.com/plumbline-db/plumbline/internal/httpauth"
	"github.com/plumbline-db/plumbline/internal/metrics"
	"github.com/plumbline-db/plumbline/internal/params"
)

// A site is what the HTTP port serves. It is up before the rest of the server and after it, so that a health check can
// tell starting and stopping from dead.
type site struct {
	guard *httpauth.Guard
	// private is nil until --init has run.
	private  atomic.Pointer[http.ServeMux]
	stopping atomic.Bool
}

func (s *site) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/healthz", s.guard.Public(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })))
	mux.Handle("/readyz", s.guard.Public(http.HandlerFunc(s.serveReadiness)))
	mux.Handle("/", s.guard.Private(http.HandlerFunc(s.servePrivate)))
	return mux
}

func (s *site) serveReadiness(w http.ResponseWriter, _ *http.Request) {
	switch {
	case s.stopping.Load():
		http.Error(w, "stopping", http.StatusServiceUnavailable)
	case s.private.Load() == nil:
		http.Error(w, "starting", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ready")
	}
}

func (s *site) servePrivate(w http.ResponseWriter, r *http.Request) {
	if private := s.private.Load(); private != nil {
		private.ServeHTTP(w, r)
		return
	}
	http.Error(w, "starting", http.StatusServiceUnavailable)
}

// serveHTTP answers health checks. openSite adds the rest.
func (s *Server) serveHTTP(listener net.Listener, certificate *tls.Config) {
	s.httpAddr, s.site.guard = listener.Addr(), httpauth.NewGuard(s.catalog)
	if certificate != nil {
		listener = tls.NewListener(listener, certificate)
	}
	web := &http.Server{
		Handler: s.site.handler(), ErrorLog: slog.NewLogLogger(s.config.Log.Handler(), slog.LevelDebug),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 64 << 10,
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.config.Log.Error("the HTTP server stopped", "error", err)
		}
	}()
	s.onStop(func(drain context.Context) error {
		if web.Shutdown(drain) != nil {
			_ = web.Close()
		}
		<-done
		return nil
	})
}

// openSite is the last step of a start, so what it undoes is the first of a stop.
func (s *Server) openSite() {
	mux := http.NewServeMux()
	mux.Handle("/ofrep/", params.Handler(s.catalog))
	mux.Handle("GET /metrics", metrics.Handler(s.sessions, s.site.guard, s.config.Log))
	mux.Handle("/", console.Handler(s.sessions))
	s.site.private.Store(mux)
	s.onStop(func(context.Context) error {
		s.site.stopping.Store(true)
		return nil
	})
}
