package httpauth

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/roles"
)

const password = "a long secret"

// A fixture's requests reach the handler directly, so their addresses are only text. Its clock stands still.
type fixture struct {
	*Guard
	t     *testing.T
	clock time.Time
}

func newFixture(t *testing.T, password string) *fixture {
	t.Helper()
	c, err := catalog.Open(catalog.Config{Collections: []catalog.Declared{roles.Kind}})
	if err == nil {
		err = roles.Bootstrap(c, password)
	}
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{Guard: NewGuard(c), t: t, clock: time.Now()}
	f.passwords.now = func() time.Time { return f.clock }
	return f
}

var echoRole = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, Role(r)) })

func send(handler http.Handler, host, from, user, password string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
	r.Host, r.RemoteAddr = host, from
	if user != "" {
		r.SetBasicAuth(user, password)
	}
	handler.ServeHTTP(w, r)
	return w
}

func (f *fixture) login(client int, user, password string) *httptest.ResponseRecorder {
	return send(f.Private(echoRole), "plumbline.example", fmt.Sprintf("192.0.2.%d:1000", client), user, password)
}

func (f *fixture) expect(client int, password string, status int) {
	f.t.Helper()
	if got := f.login(client, roles.FirstName, password).Code; got != status {
		f.t.Errorf("client %d with %q: status %d, want %d", client, password, got, status)
	}
}

func (f *fixture) expectStats(want Stats) {
	f.t.Helper()
	if got := f.Stats(); got != want {
		f.t.Errorf("stats %+v, want %+v", got, want)
	}
}

func TestWithoutAPasswordOnlyLoopbackIsServed(t *testing.T) {
	f := newFixture(t, "")
	for _, c := range []struct {
		host, from string
		status     int
	}{
		{"127.0.0.1:7480", "127.0.0.1:1", 200}, {"LOCALHOST", "127.0.0.1:1", 200}, {"[::1]:7480", "[::1]:1", 200}, {"[::1]", "[::1]:1", 200},
		{"other.example:7480", "127.0.0.1:1", 403}, {"localhost.example", "127.0.0.1:1", 403}, {"127.0.0.1.example", "127.0.0.1:1", 403},
		{"", "127.0.0.1:1", 403}, {"localhost", "192.0.2.1:1", 403},
	} {
		private, public := send(f.Private(echoRole), c.host, c.from, "", ""), send(f.Public(echoRole), c.host, c.from, "", "")
		if private.Code != c.status || public.Code != c.status || (private.Body.String() == roles.FirstName) != (c.status == 200) {
			t.Errorf("%+v: private %d %q, public %d", c, private.Code, private.Body, public.Code)
		}
	}
}

func TestAnUnknownUserAndAWrongPasswordLookTheSame(t *testing.T) {
	f := newFixture(t, password)
	wrong, unknown := f.login(1, roles.FirstName, "wrong"), f.login(1, "nobody", password)
	if wrong.Code != 401 || wrong.Header().Get("WWW-Authenticate") == "" ||
		fmt.Sprint(wrong.Code, wrong.Header(), wrong.Body) != fmt.Sprint(unknown.Code, unknown.Header(), unknown.Body) {
		t.Errorf("wrong password: %v\nunknown user: %v", wrong, unknown)
	}
	if got := send(f.Private(echoRole), "localhost", "127.0.0.1:1", "", "").Code; got != 401 {
		t.Errorf("loopback without credentials: status %d", got)
	}
	f.expectStats(Stats{Refused: 2})
}

func TestAPollerCostsOneDerivation(t *testing.T) {
	f := newFixture(t, password)
	var clients sync.WaitGroup
	for range 50 {
		clients.Go(func() { f.expect(1, password, 200) })
	}
	clients.Wait()
	f.expect(1, "wrong", 401)
	f.expect(1, password, 200)
	f.expectStats(Stats{Accepted: 1, Refused: 1})
}

func TestWrongPasswordsAreRationedByAddress(t *testing.T) {
	f := newFixture(t, password)
	f.expect(1, password, 200)
	var guesses sync.WaitGroup
	for i := range 3 * addressBurst {
		guesses.Go(func() { f.login(2, roles.FirstName, fmt.Sprint("wrong ", i)) })
	}
	guesses.Wait()
	f.expectStats(Stats{Accepted: 1, Refused: addressBurst, Throttled: 2 * addressBurst})

	f.expect(2, password, 429) // what is remembered of client 1 tells client 2 nothing
	f.expect(3, password, 200)
	f.clock = f.clock.Add(time.Second)
	f.expect(2, password, 200)
}

func TestWrongPasswordsAreRationedOverall(t *testing.T) {
	f := newFixture(t, password)
	f.expect(200, password, 200)
	for client := range overallBurst {
		f.expect(client, "wrong", 401)
	}
	f.expect(201, "wrong", 429)
	f.expect(200, password, 200)

	f.clock = f.clock.Add(time.Minute)
	f.expect(201, "wrong", 401)
	if kept := len(f.passwords.byAddress); kept != 1 {
		t.Errorf("%d addresses are kept, want 1", kept)
	}
}
