package postgres

import (
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sources"
)

var lastConnection atomic.Int64

// connection takes further options as pairs of a name and a value.
func connection(db *testserver.PostgresDatabase, login testserver.Login, options ...string) sources.Connection {
	values := sources.Values{
		"HOST": {testserver.Host}, "PORT": {strconv.Itoa(db.Server.Port)}, "DATABASE": {db.Name},
		"USER": {login.Name}, "PASSWORD": {login.Password}, "SSL MODE": {"prefer"},
	}
	for i := 0; i < len(options); i += 2 {
		values[options[i]] = options[i+1 : i+2]
	}
	return sources.Connection{ID: fmt.Sprint("u", lastConnection.Add(1)), Kind: "POSTGRES", Options: values}
}

func source(connection sources.Connection, publication string) sources.Source {
	return sources.Source{
		Connection: connection, Scope: sources.Scope{All: true}, Options: sources.Values{publicationOption: {publication}},
	}
}

// A watch is a checker whose first answer is its baseline.
type watch struct {
	*checker
	first *sources.Schema
}

func open(t testing.TB, source sources.Source) *checker {
	t.Helper()
	opened, err := Adapter().Open(source)
	must(t, err)
	t.Cleanup(func() { must(t, opened.Close()) })
	return opened.(*checker)
}

func startWatching(t testing.TB, source sources.Source) *watch {
	t.Helper()
	w := &watch{checker: open(t, source)}
	first := w.observe(t)
	w.first = &first
	return w
}

func (w *watch) observe(t testing.TB) sources.Schema {
	t.Helper()
	schema, err := w.Check(t.Context(), sources.Request{Baseline: w.first})
	must(t, err)
	return w.source.Scope.Narrow(schema, w.first)
}

func (w *watch) expect(t testing.TB, want string) {
	t.Helper()
	var lines []string
	for _, c := range sources.Compare(*w.first, w.observe(t)) {
		line := fmt.Sprintf("%s %s %s %s", strings.TrimPrefix(c.Object, "public."), c.Kind, c.Column, c.Severity)
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	if got := strings.Join(lines, "; "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

const reset = `DROP PUBLICATION IF EXISTS p; DROP SCHEMA IF EXISTS public, other CASCADE; CREATE SCHEMA public; CREATE SCHEMA other;`
