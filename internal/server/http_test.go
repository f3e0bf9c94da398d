package server_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/internal/server"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

const ofrepPath = "/ofrep/v1/evaluate/flags"

var privatePaths = []string{"/", "/sources", "/console.css", "/metrics", ofrepPath}

type webClient struct {
	t      *testing.T
	client *http.Client
	base   string
	// host, if set, is sent as Host.
	host string
}

func (c webClient) fetch(path, user, password string) testserver.Reply {
	c.t.Helper()
	method, body := http.MethodGet, ""
	if path == ofrepPath {
		method, body = http.MethodPost, `{"context": {"targetingKey": "environment"}}`
	}
	request, err := http.NewRequest(method, c.base+path, strings.NewReader(body))
	succeed(c.t, err)
	if request.Host = c.host; user != "" {
		request.SetBasicAuth(user, password)
	}
	return testserver.Fetch(c.t, c.client, request)
}

func (c webClient) expect(status int, user, password string, paths ...string) {
	c.t.Helper()
	for _, path := range paths {
		if got := c.fetch(path, user, password); got.Status != status {
			c.t.Errorf("%s as %q with %q: status %d, want %d: %.200s", path, user, password, got.Status, status, got.Body)
		}
	}
}

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func webConfig(t *testing.T) server.Config {
	return server.Config{Listen: "127.0.0.1:0", HTTP: "127.0.0.1:0", DataDir: t.TempDir(), FilesDir: t.TempDir(), Log: slog.New(slog.DiscardHandler)}
}

// startWeb also returns a function that runs statements as the first administrator.
func startWeb(t *testing.T, config server.Config) (*server.Server, webClient, func(sql string)) {
	t.Helper()
	s, err := server.Start(t.Context(), config)
	succeed(t, err)
	t.Cleanup(func() { succeed(t, s.Stop()) })
	local, err := s.Local("plumbline")
	succeed(t, err)
	t.Cleanup(local.Close)
	return s, webClient{t: t, client: http.DefaultClient, base: "http://" + s.HTTPAddr().String()}, func(sql string) { succeed(t, local.Exec(t.Context(), sql)) }
}

func TestHTTPWithoutAPasswordNeedsALoopbackHost(t *testing.T) {
	_, web, _ := startWeb(t, webConfig(t))
	all := append([]string{"/healthz", "/readyz"}, privatePaths...)
	web.expect(200, "", "", all...)
	web.host = "other.example"
	web.expect(403, "", "", all...)
}

func TestHTTPFollowsChangesOfRoles(t *testing.T) {
	_, web, exec := startWeb(t, webConfig(t))
	exec("ALTER ROLE plumbline PASSWORD 'first'; CREATE ROLE viewer PASSWORD 'old'")
	web.host = "other.example"
	web.expect(200, "", "", "/healthz", "/readyz")
	web.expect(401, "", "", privatePaths...)
	web.expect(200, "viewer", "old", privatePaths...)
	if body := web.fetch("/", "viewer", "old").Body; !strings.Contains(body, "Read as <b>viewer</b>") {
		t.Errorf("the page is not read as viewer:\n%s", body)
	}
	if body := web.fetch("/metrics", "viewer", "old").Body; !strings.Contains(body, `plumbline_http_logins_total{result="accepted"} 1`+"\n") {
		t.Errorf("seven requests of one client did not cost one login:\n%s", body)
	}

	exec("ALTER ROLE viewer PASSWORD 'new'")
	web.expect(401, "viewer", "old", "/metrics")
	web.expect(200, "viewer", "new", "/metrics")
	exec("ALTER ROLE viewer NOLOGIN")
	web.expect(401, "viewer", "new", "/metrics")
	exec("ALTER ROLE viewer LOGIN")
	web.expect(200, "viewer", "new", "/metrics")
	exec("DROP ROLE viewer")
	web.expect(401, "viewer", "new", "/metrics")
}

func TestHTTPUsesTheServersCertificate(t *testing.T) {
	authority, config := testserver.NewAuthority(t), webConfig(t)
	certificate := authority.Server(t, "127.0.0.1")
	config.TLSCert, config.TLSKey, config.Password = certificate.CertFile, certificate.KeyFile, "secret"
	s, plain, _ := startWeb(t, config)
	plain.expect(400, "", "", "/healthz")

	secure := webClient{t: t, base: "https://" + s.HTTPAddr().String(), client: &http.Client{
		Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: authority.Pool()}},
	}}
	secure.expect(200, "", "", "/healthz", "/readyz")
	secure.expect(401, "plumbline", "wrong", "/")
	secure.expect(200, "plumbline", "secret", privatePaths...)
}

func TestAliveAndNotReadyDuringInit(t *testing.T) {
	config := webConfig(t)
	config.HTTP, config.Init = fmt.Sprint("127.0.0.1:", testserver.FreePort(t)), filepath.Join(t.TempDir(), "init.sql")
	succeed(t, os.WriteFile(config.Init, []byte("SELECT pg_sleep(600)"), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		_, err := server.Start(ctx, config)
		ended <- err
	}()
	web := webClient{t: t, client: http.DefaultClient, base: "http://" + config.HTTP}
	testserver.Await(t, "the HTTP port", func() bool {
		response, err := http.Get(web.base + "/healthz")
		return err == nil && response.Body.Close() == nil
	})
	web.expect(200, "", "", "/healthz")
	web.expect(503, "", "", append([]string{"/readyz"}, privatePaths...)...)
	cancel()
	if <-ended == nil {
		t.Error("a start that was cancelled succeeded")
	}
}

func TestAliveAndNotReadyWhileDraining(t *testing.T) {
	s, err := server.Start(t.Context(), webConfig(t))
	succeed(t, err)
	web := webClient{t: t, client: http.DefaultClient, base: "http://" + s.HTTPAddr().String()}
	conn, err := pgconn.Connect(t.Context(), "postgres://plumbline@"+s.SQLAddr().String())
	succeed(t, err)
	sleep := conn.Exec(t.Context(), "SELECT pg_sleep(600)")
	testserver.Await(t, "the statement", func() bool {
		return strings.Contains(web.fetch("/metrics", "", "").Body, "plumbline_statements_total 1\n")
	})

	stopped := make(chan error, 1)
	go func() { stopped <- s.Stop() }()
	testserver.Await(t, "/readyz to fail", func() bool { return web.fetch("/readyz", "", "").Body == "stopping\n" })
	web.expect(503, "", "", "/readyz")
	web.expect(200, "", "", "/healthz", "/metrics")
	succeed(t, conn.Conn().Close())
	_ = sleep.Close()
	succeed(t, <-stopped)
}
