// Package httpauth decides which HTTP requests are served, and as which role. It follows the rules of the SQL port.
package httpauth

import (
	"context"
	"net"
	"net/http"
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/roles"
)

// A Guard stands before handlers. It is safe for concurrent use.
type Guard struct {
	catalog   *catalog.Catalog
	passwords *passwords
}

// NewGuard returns a Guard for the catalog's roles. A change to them applies from the next request.
func NewGuard(c *catalog.Catalog) *Guard { return &Guard{c, newPasswords()} }

// Stats returns the counts so far.
func (g *Guard) Stats() Stats { return g.passwords.stats() }

// Public admits requests without credentials. While no password exists, that is only those from and for loopback.
func (g *Guard) Public(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if roles.PasswordsRequired(g.catalog.Snapshot()) || admitLoopback(w, r) {
			next.ServeHTTP(w, r)
		}
	})
}

// Private admits a role with its password, by Basic authentication. While no password exists it admits requests from
// and for loopback, as the first administrator. next learns the role from [Role].
func (g *Guard) Private(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if role, admitted := g.admit(w, r); admitted {
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), roleKey{}, role)))
		}
	})
}

type roleKey struct{}

// Role returns the role as which [Guard.Private] admitted a request, or "".
func Role(r *http.Request) string {
	role, _ := r.Context().Value(roleKey{}).(string)
	return role
}

// admit answers the request itself if it refuses it.
func (g *Guard) admit(w http.ResponseWriter, r *http.Request) (role string, admitted bool) {
	snapshot := g.catalog.Snapshot()
	if !roles.PasswordsRequired(snapshot) {
		return roles.FirstName, admitLoopback(w, r)
	}
	user, password, given := r.BasicAuth()
	result := refused
	if given {
		result = g.passwords.check(r.Context(), snapshot, login{hostOf(r.RemoteAddr), user}, password)
	}
	switch result {
	case accepted:
		return user, true
	case throttled:
		w.Header().Set("Retry-After", "1")
		http.Error(w, "too many wrong passwords; try again shortly", http.StatusTooManyRequests)
	default:
		w.Header().Set("WWW-Authenticate", `Basic realm="Plumbline", charset="UTF-8"`)
		http.Error(w, "give a role and its password", http.StatusUnauthorized)
	}
	return "", false
}

// admitLoopback looks at Host too, which keeps out web pages whose own name has been pointed at this machine.
func admitLoopback(w http.ResponseWriter, r *http.Request) bool {
	if isLoopback(r.Host) && isLoopback(r.RemoteAddr) {
		return true
	}
	http.Error(w, "until a password is set, only localhost is served", http.StatusForbidden)
	return false
}

func isLoopback(address string) bool {
	host := hostOf(address)
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func hostOf(address string) string {
	if host, _, err := net.SplitHostPort(address); err == nil {
		return host
	}
	return strings.Trim(address, "[]")
}
