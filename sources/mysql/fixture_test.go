package mysql

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sources"
)

var lastConnection atomic.Int64

// connection takes further options as pairs of a name and a value.
func connection(port int, login testserver.Login, options ...string) sources.Connection {
	values := sources.Values{"HOST": {testserver.Host}, "PORT": {strconv.Itoa(port)}, "USER": {login.Name}, "PASSWORD": {login.Password}}
	for i := 0; i < len(options); i += 2 {
		values[options[i]] = options[i+1 : i+2]
	}
	return sources.Connection{ID: fmt.Sprint("u", lastConnection.Add(1)), Kind: kind, Options: values}
}

// A fixture is an empty database, a user with no privilege, and a source FOR SCHEMAS over them.
type fixture struct {
	testing.TB
	db       *testserver.MySQLDatabase
	login    testserver.Login
	source   sources.Source
	checker  *checker
	baseline *sources.Schema
}

func newFixture(t testing.TB, server *testserver.MySQL) *fixture {
	t.Helper()
	f := &fixture{TB: t, db: server.NewDatabase(t), login: server.NewLogin(t)}
	f.source = sources.Source{Connection: connection(server.Port, f.login), Scope: sources.Scope{Namespaces: []string{f.db.Name}}}
	return f
}

// exec runs statements as the administrator, with $db and $user filled in.
func (f *fixture) exec(statements ...string) {
	f.Helper()
	names := strings.NewReplacer("$db", f.db.Name, "$user", f.login.Name)
	filled := make([]string, len(statements))
	for i, statement := range statements {
		filled[i] = names.Replace(statement)
	}
	f.db.Exec(f, filled...)
}

func (f *fixture) table(name string) sources.TableName {
	return sources.TableName{Namespace: f.db.Name, Name: name}
}

// create does as CREATE SOURCE does.
func (f *fixture) create() error {
	opened, err := Adapter().Open(f.source)
	must(f, err)
	f.Cleanup(func() { must(f, opened.Close()) })
	f.checker, f.baseline = opened.(*checker), nil
	first, err := f.check()
	f.baseline = &first
	return err
}

func (f *fixture) check() (sources.Schema, error) {
	schema, err := f.checker.Check(f.Context(), sources.Request{Baseline: f.baseline})
	return f.source.Scope.Narrow(schema, f.baseline), err
}

// expect checks, and compares the changes, each as "table kind column severity".
func (f *fixture) expect(want string) {
	f.Helper()
	schema, err := f.check()
	must(f, err)
	var lines []string
	for _, c := range sources.Compare(*f.baseline, schema) {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(c.Table.Name, c.Kind, c.Column, c.Severity)), " "))
	}
	if got := strings.Join(lines, "; "); got != want {
		f.Errorf("got %q, want %q", got, want)
	}
}

func (f *fixture) expectFailure(want string) {
	f.Helper()
	_, err := f.check()
	expectError(f, err, want)
}

// expectError wants no error if want is empty.
func expectError(t testing.TB, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Fatalf("got error %v, want %q", err, want)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	expectError(t, err, "")
}

// A tally adds up a follower's events.
type tally struct {
	events, hints      int
	updates, committed int64
	err                error
}

// follow starts the follower, and returns a function that waits for a condition and returns the tally that met it.
func (f *fixture) follow() (await func(what string, holds func(tally) bool) tally) {
	f.Helper()
	var mu sync.Mutex
	var running sync.WaitGroup
	var seen tally
	ctx, stop := context.WithCancel(f.Context())
	f.Cleanup(func() { stop(); running.Wait() })
	running.Go(func() {
		err := f.checker.Follow(ctx, func(event sources.Event) {
			mu.Lock()
			defer mu.Unlock()
			seen.events, seen.updates = seen.events+1, seen.updates+event.Updates
			if event.Hint {
				seen.hints++
			}
			if event.HasOffsets {
				seen.committed = event.Committed
			}
		})
		mu.Lock()
		defer mu.Unlock()
		seen.err = err
	})
	await = func(what string, holds func(tally) bool) tally {
		f.Helper()
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
			mu.Lock()
			now := seen
			mu.Unlock()
			if holds(now) {
				return now
			}
			if now.err != nil || time.Now().After(deadline) {
				f.Fatalf("gave up waiting for %s: %+v, %v", what, now, now.err)
			}
		}
	}
	await("the first event", func(seen tally) bool { return seen.events > 0 })
	return await
}
