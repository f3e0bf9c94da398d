// Package console is the read-only web console. A page is a few SQL queries, run as the caller's role on one snapshot,
// and shown beside their answers. Users' text reaches those queries only as parameters. The pages hold no script.
package console

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/internal/httpauth"
	"github.com/plumbline-db/plumbline/internal/localsql"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

const (
	policy      = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	pageTimeout = 30 * time.Second
)

//go:embed assets
var assets embed.FS

var templates = template.Must(template.ParseFS(assets, "assets/*.html"))

// Handler serves the console to requests that httpauth has admitted.
func Handler(sessions localsql.Opener) http.Handler {
	mux := http.NewServeMux()
	for pattern, build := range map[string]func(*page){
		"/{$}":                overview,
		"/sources":            sourceList,
		"/sources/{id}":       sourceDetail,
		"/conformance":        conformanceList,
		"/conformance/object": objectDetail,
		"/parameters":         parameters,
		"/":                   func(p *page) { p.notFound("There is no page at this address.") },
	} {
		mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, r *http.Request) { serve(w, r, sessions, build) })
	}
	for _, name := range []string{"console.css", "icon.svg"} {
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, assets, "assets/"+name) })
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

func serve(w http.ResponseWriter, r *http.Request, sessions localsql.Opener, build func(*page)) {
	ctx, cancel := context.WithTimeout(r.Context(), pageTimeout)
	defer cancel()
	p := newPage(r.WithContext(ctx), httpauth.Role(r))
	if len(strings.Fields(p.Filter)) > maxFilterWords {
		p.replace(http.StatusBadRequest, "This filter is too long", fmt.Sprintf("A filter may have %d words at most.", maxFilterWords))
	} else if p.reader, p.err = localsql.Begin(ctx, sessions, p.Role); p.err == nil {
		defer p.reader.Close()
		build(p)
	}
	if p.err != nil {
		p.fail(sqlerr.From(p.err))
	}
	var html bytes.Buffer
	if err := templates.ExecuteTemplate(&html, "page.html", p); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(p.status)
	_, _ = html.WriteTo(w) // the client has gone
}
