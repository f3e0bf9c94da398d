package registry_test

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/internal/testserver/fakekafka"
	"github.com/plumbline-db/plumbline/internal/upstream/registry"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	password = "hunter2"
	basic    = "Basic d2F0Y2g6aHVudGVyMg==" // watch:hunter2
)

func connection(url string, options ...string) sources.Connection {
	values := sources.Values{"URL": {url}, "RATE LIMIT": {"10000"}}
	for i := 0; i < len(options); i += 2 {
		values[options[i]] = []string{options[i+1]}
	}
	return sources.Connection{Kind: registry.Kind, Options: values}
}

func open(t *testing.T, url string, options ...string) *registry.Client {
	t.Helper()
	client, err := registry.Open(connection(url, options...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func expect(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Fatalf("got error %v, want %q", err, want)
	}
	if err == nil {
		return
	}
	if whole := fmt.Sprint(*sqlerr.From(err)); strings.Contains(whole, password) || strings.Contains(whole, basic) {
		t.Fatalf("the error holds a secret: %s", whole)
	}
}

func TestOptionsThatCannotBeRight(t *testing.T) {
	const local = "http://127.0.0.1:1"
	for _, test := range []struct {
		connection sources.Connection
		want       string
	}{
		{connection("http://watch:" + password + "@127.0.0.1"), "must not hold a user name or a password"},
		{connection("http://watch:" + password + "/x@127.0.0.1"), "must not hold a user name or a password"},
		{connection(local + "?key=" + password), "must not hold a query"},
		{connection("127.0.0.1:8081"), "not an http or https address"},
		{connection("file:///schemas"), "not an http or https address"},
		{connection(local, "PASSWORD", password), "PASSWORD needs USERNAME"},
		{connection(local, "USERNAME", "watch:"+password), "must not hold a colon"},
		{connection(local, "USERNAME", "watch", "BEARER TOKEN", password), "give either"},
		{connection(local, "BEARER TOKEN", password+"\r\nHost: x"), "control character"},
		{connection(local, "SSL KEY", password), "does not use TLS"},
		{connection(local, "RATE LIMIT", "0"), "at least 1"},
	} {
		_, err := registry.Open(test.connection)
		expect(t, err, test.want)
	}
}

func TestAuthentication(t *testing.T) {
	r := fakekafka.StartRegistry(t, nil)
	r.SetFront(fakekafka.Requiring(basic))
	expect(t, open(t, r.URL, "USERNAME", "watch", "PASSWORD", password).Validate(t.Context()), "")
	expect(t, open(t, r.URL, "USERNAME", "other", "PASSWORD", password).Validate(t.Context()), "authentication failed")
	r.SetFront(fakekafka.Requiring("Bearer " + password))
	expect(t, open(t, r.URL, "BEARER TOKEN", password+"\n").Validate(t.Context()), "")
	expect(t, open(t, r.URL).Validate(t.Context()), "authentication failed")
}

func TestTLS(t *testing.T) {
	authority := testserver.NewAuthority(t)
	client := authority.Client(t, "watch")
	r := fakekafka.StartRegistry(t, &tls.Config{
		Certificates: []tls.Certificate{authority.Server(t).TLS}, ClientCAs: authority.Pool(), ClientAuth: tls.RequireAndVerifyClientCert,
	})
	trusting := []string{"SSL CERTIFICATE AUTHORITY", authority.CertPEM}
	expect(t, open(t, r.URL, append(trusting, "SSL CERTIFICATE", client.CertPEM, "SSL KEY", client.KeyPEM)...).Validate(t.Context()), "")
	expect(t, open(t, r.URL, trusting...).Validate(t.Context()), "could not connect")
	expect(t, open(t, r.URL).Validate(t.Context()), "unknown authority")
}

func TestOnlyTheRegistrysOwnWordMeansMissing(t *testing.T) {
	r := fakekafka.StartRegistry(t, nil)
	client := open(t, r.URL, "USERNAME", "watch", "PASSWORD", password)
	if _, err := client.Latest(t.Context(), sources.Request{}, "s"); !errors.Is(err, registry.ErrNotFound) {
		t.Fatalf("got %v, want ErrNotFound", err)
	}
	for _, test := range []struct {
		status     int
		body, want string
	}{
		{404, "<html>no such page</html>", "HTTP 404 Not Found"},
		{404, `{"error_code": 404, "message": "HTTP 404 Not Found"}`, "HTTP 404 Not Found"},
		{403, `{"error_code": 40301}`, `permission denied for subject "s"`},
		{500, `{"error_code": 50001, "message": "got ` + basic + " or " + password + `"}`, "HTTP 500"},
		{200, "<html>log in</html>", "not a schema registry's"},
		{200, "{}", "not a schema registry's"},
		{200, `{"schema": "` + strings.Repeat("x", 8<<20) + `"}`, "larger than 8 MiB"},
	} {
		r.SetFront(fakekafka.Answering("", test.status, test.body))
		_, err := client.Latest(t.Context(), sources.Request{}, "s")
		expect(t, err, test.want)
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	r, other := fakekafka.StartRegistry(t, nil), fakekafka.StartRegistry(t, nil)
	r.SetFront(func(w http.ResponseWriter, request *http.Request) bool {
		http.Redirect(w, request, other.URL+request.URL.Path, http.StatusFound)
		return true
	})
	expect(t, open(t, r.URL).Validate(t.Context()), "HTTP 302")
	if other.Requests() != 0 {
		t.Error("the redirect was followed")
	}
}

func TestASubjectStaysOneStepOfThePath(t *testing.T) {
	r := fakekafka.StartRegistry(t, nil)
	for _, subject := range []string{"shop/common.proto", "../config", "a b?c#d%2F"} {
		want := r.Register(t, subject, fakekafka.Avro(fmt.Sprintf("f%d int", len(subject))))
		got, err := open(t, r.URL).Latest(t.Context(), sources.Request{}, subject)
		if err != nil || got.ID != want.ID {
			t.Errorf("%q: got id %d and %v, want id %d", subject, got.ID, err, want.ID)
		}
	}
}

func TestSubjectsArePaged(t *testing.T) {
	r := fakekafka.StartRegistry(t, nil)
	for i := range 1005 {
		r.Register(t, fmt.Sprint("t-R", i), fakekafka.Avro())
	}
	r.Register(t, "other", fakekafka.Avro())
	subjects, err := open(t, r.URL).Subjects(t.Context(), sources.Request{}, "t-")
	if err != nil || len(subjects) != 1005 {
		t.Fatalf("got %d subjects and %v, want 1005", len(subjects), err)
	}
}

// waits records what a client asks to wait, and does not.
type waits struct {
	mu      sync.Mutex
	longest time.Duration
}

func (w *waits) Wait(_ context.Context, d time.Duration) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.longest = max(w.longest, d)
	return nil
}

func TestConnectionsToOneRegistryShareItsRateLimit(t *testing.T) {
	r := fakekafka.StartRegistry(t, nil)
	r.Register(t, "s", fakekafka.Avro())
	clients := []*registry.Client{open(t, r.URL, "RATE LIMIT", "2"), open(t, r.URL+"/", "RATE LIMIT", "2")}
	var asked waits
	start := time.Now()
	for i := range 100 {
		_, err := clients[i%2].Latest(t.Context(), &asked, "s")
		expect(t, err, "")
	}
	if last := asked.longest + time.Since(start); last < 49*time.Second {
		t.Errorf("the last of 100 requests at 2 a second had its turn after %s", last)
	}
}

func TestRetryAfterIsHonoured(t *testing.T) {
	r := fakekafka.StartRegistry(t, nil)
	r.Register(t, "s", fakekafka.Avro())
	var refusedAt atomic.Pointer[time.Time]
	var pause atomic.Value
	pause.Store("1")
	r.SetFront(func(w http.ResponseWriter, _ *http.Request) bool {
		if now := time.Now(); refusedAt.CompareAndSwap(nil, &now) {
			w.Header().Set("Retry-After", fmt.Sprint(pause.Load()))
			w.WriteHeader(http.StatusTooManyRequests)
			return true
		}
		if early := time.Second - time.Since(*refusedAt.Load()); early > 0 {
			t.Errorf("a request came %s too early", early)
		}
		return false
	})
	_, err := open(t, r.URL).Latest(t.Context(), sources.Request{}, "s")
	expect(t, err, "")

	pause.Store(time.Now().Add(10 * time.Minute).UTC().Format(http.TimeFormat))
	refusedAt.Store(nil)
	before := r.Requests()
	for range 2 {
		_, err = open(t, r.URL).Latest(t.Context(), sources.Request{}, "s")
		expect(t, err, "limiting the rate of requests")
	}
	if sent := r.Requests() - before; sent != 1 {
		t.Errorf("%d requests were sent, want only the one that was refused", sent)
	}
}
