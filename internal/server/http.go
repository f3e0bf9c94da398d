package server

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/internal/params"
	"github.com/plumbline-db/plumbline/internal/roles"
)

func (s *Server) serveHTTP(listener net.Listener, certificate *tls.Config) {
	s.httpAddr = listener.Addr()
	if certificate != nil {
		listener = tls.NewListener(listener, certificate)
	}
	mux := http.NewServeMux()
	mux.Handle("/ofrep/", s.guard(params.Handler(s.catalog)))
	web := &http.Server{
		Handler: mux, ErrorLog: slog.NewLogLogger(s.config.Log.Handler(), slog.LevelDebug),
		ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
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

// guard admits a role with its password. While no password exists it admits loopback clients that asked for a loopback
// host, which keeps out web pages whose own name has been pointed here.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		snapshot := s.catalog.Snapshot()
		user, password, given := r.BasicAuth()
		switch required := roles.PasswordsRequired(snapshot); {
		case !required && (!isLoopback(r.Host) || !isLoopback(r.RemoteAddr)):
			http.Error(w, "until a password is set, only localhost is served", http.StatusForbidden)
		case required && (!given || roles.Authenticate(snapshot, user, password) == nil):
			w.Header().Set("WWW-Authenticate", `Basic realm="Plumbline", charset="UTF-8"`)
			http.Error(w, "give a role and its password", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func isLoopback(address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
