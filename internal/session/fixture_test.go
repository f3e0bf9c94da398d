package session_test

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/session"
	"github.com/plumbline-db/plumbline/internal/session/notify"
	"github.com/plumbline-db/plumbline/internal/sql/builtin"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/views"
	"github.com/plumbline-db/plumbline/pgwire"
)

const patience = time.Minute

// fixture is a server with sessions, roles and views alone, and a function boom(n) that panics when n is 3.
type fixture struct {
	t       testing.TB
	handler *session.Handler
	catalog *catalog.Catalog
	hub     *notify.Hub
	address string
}

func newFixture(t testing.TB, limits session.Limits) *fixture {
	t.Helper()
	roleModule, viewModule, sessionModule := roles.Module(), views.Module(), session.Module()
	functions := fn.NewRegistry()
	builtin.Register(functions)
	sessionModule.Functions(functions)
	functions.Scalar("boom(int4) int4", "panics", func(_ *fn.Call, args []types.Value) (types.Value, error) {
		if args[0].Int() == 3 {
			panic("boom")
		}
		return args[0], nil
	}).Volatile()
	relations, err := relation.NewSet(slices.Concat(roleModule.Relations, viewModule.Relations, sessionModule.Relations))
	must(t, err)

	f := &fixture{t: t, hub: &notify.Hub{}}
	f.catalog, err = catalog.Open(catalog.Config{
		Collections: []catalog.Declared{objects.Counters, roles.Kind, views.Kind}, BeforeCommit: roleModule.BeforeCommit,
	})
	must(t, err)
	must(t, roles.Bootstrap(f.catalog, ""))
	f.handler = session.NewHandler(session.Config{
		Catalog: f.catalog, Relations: relations, Functions: functions, Hub: f.hub, Limits: limits, Version: "test",
		Grammar: command.NewGrammar(slices.Concat(roleModule.Syntax, objects.Registry(roleModule.Classes).Syntax())),
	})
	f.serve()
	return f
}

// serve ends every test by checking that its sessions gave back all that they held.
func (f *fixture) serve() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(f.t, err)
	f.address = listener.Addr().String()
	server := pgwire.NewServer(f.handler, pgwire.Config{Logger: slog.New(slog.DiscardHandler)})
	go server.Serve(listener)
	f.t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		must(f.t, server.Shutdown(ctx))
		if stats := f.handler.Stats(); stats.Sessions != 0 || stats.Memory != 0 {
			f.t.Errorf("left behind: %+v", stats)
		}
	})
}

func (f *fixture) url(options string) string {
	return "postgres://plumbline@" + f.address + "/plumbline?sslmode=disable&" + options
}

type client struct {
	*pgconn.PgConn
	t testing.TB
}

func (f *fixture) connect(options string) client { return connect(f.t, f.url(options)) }

func connect(t testing.TB, url string) client {
	t.Helper()
	conn, err := pgconn.Connect(t.Context(), url)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return client{conn, t}
}

// try returns the last statement's rows, with commas between values and semicolons between rows.
func (c client) try(sql string) (string, error) {
	results, err := c.Exec(c.t.Context(), sql).ReadAll()
	if err != nil {
		return "", err
	}
	var rows []string
	for _, row := range results[len(results)-1].Rows {
		values := make([]string, len(row))
		for i, value := range row {
			values[i] = string(value)
		}
		rows = append(rows, strings.Join(values, ","))
	}
	return strings.Join(rows, ";"), nil
}

func (c client) want(sql, want string) {
	c.t.Helper()
	if got, err := c.try(sql); err != nil || got != want {
		c.t.Fatalf("%s: got %q, %v; want %q", sql, got, err, want)
	}
}

func (c client) fails(sql, code string) {
	c.t.Helper()
	_, err := c.try(sql)
	wantCode(c.t, err, code)
}

func (c client) eventually(sql, want string) {
	c.t.Helper()
	eventually(c.t, sql, func() bool {
		got, err := c.try(sql)
		must(c.t, err)
		return got == want
	})
}

// awaitEnd returns the error with which the server closes an idle connection.
func (c client) awaitEnd() error {
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	return c.WaitForNotification(ctx)
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting: %s", what)
		}
	}
}

func wantCode(t testing.TB, err error, code string) {
	t.Helper()
	if e, ok := errors.AsType[*pgconn.PgError](err); !ok || e.Code != code {
		t.Fatalf("got %v, want SQLSTATE %s", err, code)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
