package fakekafka

import (
	"crypto/tls"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/sr"
	"github.com/twmb/franz-go/pkg/sr/srfake"
)

// A Registry is a schema registry whose methods bypass whatever a test puts in front of it.
type Registry struct {
	URL string

	fake     *srfake.Registry
	front    atomic.Pointer[Front]
	requests atomic.Int64
}

// A Front sees each request before the registry does, and reports whether it answered it.
type Front func(http.ResponseWriter, *http.Request) (answered bool)

// StartRegistry starts an empty registry, which speaks HTTPS if config is not nil.
func StartRegistry(t testing.TB, config *tls.Config) *Registry {
	t.Helper()
	r := &Registry{fake: srfake.NewRegistry()}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.requests.Add(1)
		if front := r.front.Load(); front == nil || *front == nil || !(*front)(w, request) {
			r.fake.Handler().ServeHTTP(w, request)
		}
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // tests fail handshakes on purpose
	if server.TLS = config; config != nil {
		server.StartTLS()
	} else {
		server.Start()
	}
	t.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

// SetFront replaces the front; nil removes it.
func (r *Registry) SetFront(front Front) { r.front.Store(&front) }

// Answering returns a front that gives one answer to every request whose path holds part.
func Answering(part string, status int, body string) Front {
	return func(w http.ResponseWriter, request *http.Request) bool {
		if !strings.Contains(request.URL.Path, part) {
			return false
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
		return true
	}
}

// Requiring returns a front that refuses every request without this Authorization header.
func Requiring(authorization string) Front {
	refuse := Answering("", http.StatusUnauthorized, `{"error_code": 401, "message": "Unauthorized"}`)
	return func(w http.ResponseWriter, request *http.Request) bool {
		return request.Header.Get("Authorization") != authorization && refuse(w, request)
	}
}

// Requests counts those that have arrived.
func (r *Registry) Requests() int64 { return r.requests.Load() }

// Register adds a version to a subject, unless it has one with that text.
func (r *Registry) Register(t testing.TB, subject string, schema sr.Schema) sr.SubjectSchema {
	t.Helper()
	_, version, err := r.fake.RegisterSchema(subject, schema)
	must(t, err)
	registered, _ := r.fake.GetSchema(subject, version)
	return registered
}

// Delete soft-deletes a subject.
func (r *Registry) Delete(t testing.TB, subject string) {
	t.Helper()
	r.remove(t, subject, "")
}

// DeleteLatest soft-deletes a subject's newest version.
func (r *Registry) DeleteLatest(t testing.TB, subject string) {
	t.Helper()
	r.remove(t, subject, "/versions/latest")
}

// Purge deletes a subject for good, so that its versions start again at 1.
func (r *Registry) Purge(t testing.TB, subject string) {
	t.Helper()
	r.remove(t, subject, "")
	r.remove(t, subject, "?permanent=true")
}

// Reset empties the registry, so that its ids start again too.
func (r *Registry) Reset() { r.fake.Reset() }

func (r *Registry) remove(t testing.TB, subject, suffix string) {
	t.Helper()
	answer := httptest.NewRecorder()
	r.fake.Handler().ServeHTTP(answer, httptest.NewRequest(http.MethodDelete, "/subjects/"+url.PathEscape(subject)+suffix, nil))
	if answer.Code != http.StatusOK {
		t.Fatalf("delete %s%s: %s", subject, suffix, answer.Body)
	}
}

// Avro returns a record named Row. A field is given in JSON, or as "name type" if its type is a plain name.
func Avro(fields ...string) sr.Schema {
	written := make([]string, len(fields))
	for i, field := range fields {
		if name, kind, _ := strings.Cut(field, " "); !strings.HasPrefix(field, "{") {
			field = `{"name": "` + name + `", "type": "` + kind + `"}`
		}
		written[i] = field
	}
	return sr.Schema{Schema: `{"type": "record", "name": "Row", "fields": [` + strings.Join(written, ", ") + `]}`}
}
