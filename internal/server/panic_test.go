package server_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/server"
	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sources"
)

// A faulty plug-in panics in every call while it is broken.
type faulty struct{ broken atomic.Bool }

func (f *faulty) trip() {
	if f.broken.Load() {
		panic("hunter2")
	}
}

func (f *faulty) Check(ctx context.Context, request sources.Request) (sources.Schema, error) {
	f.trip()
	return stillUpstream{}.Check(ctx, request)
}

func (f *faulty) Follow(ctx context.Context, report func(sources.Event)) error {
	f.trip()
	report(sources.Event{})
	<-ctx.Done()
	return nil
}

func (f *faulty) Close() error {
	f.trip()
	return nil
}

func (f *faulty) Observe(context.Context, conformance.Target) (*conformance.Observation, error) {
	f.trip()
	return &conformance.Observation{
		Stores: []conformance.Store{{ID: 1, Node: 1}}, Ranges: []conformance.Range{{ID: 1, Replicas: []conformance.Replica{{Store: 1}}}},
	}, nil
}

func (f *faulty) plugins() server.Plugins {
	return server.Plugins{
		Connectors: []sources.Connector{{Kind: "FAULTY", Validate: func(context.Context, sources.Connection) error {
			f.trip()
			return nil
		}}},
		Sources: []sources.Adapter{
			{Kind: "FAULTY", Connector: "FAULTY", Open: func(sources.Source) (sources.Checker, error) { return f, nil }},
			{Kind: "SOUND", Connector: "FAULTY", Open: func(sources.Source) (sources.Checker, error) { return stillUpstream{}, nil }},
		},
		Topologies: []conformance.Kind{{Name: "FAULTY", Connector: "FAULTY", Provider: f}},
	}
}

func TestAPanicOfAPlugInIsAnErrorForThatOneAlone(t *testing.T) {
	var plugIn faulty
	s, err := server.Start(t.Context(), server.Config{
		Listen: "127.0.0.1:0", HTTP: "off", DataDir: t.TempDir(), FilesDir: t.TempDir(), Plugins: plugIn.plugins(), Log: slog.New(slog.DiscardHandler),
	})
	succeed(t, err)
	defer func() { succeed(t, s.Stop()) }()
	conn, err := pgx.Connect(t.Context(), "postgres://plumbline@"+s.SQLAddr().String()+"/plumbline")
	succeed(t, err)
	run := func(sql string) error { return conn.PgConn().Exec(t.Context(), sql).Close() }
	awaitStalled := func(want string) {
		testserver.Await(t, "these to be stalled: "+want, func() bool {
			var stalled string
			succeed(t, conn.QueryRow(t.Context(), `SELECT coalesce(string_agg(name, ' ' ORDER BY name), '') FROM (
				SELECT name, status FROM mz_source_statuses WHERE type <> 'subsource' UNION ALL SELECT name, status FROM topologies
				) AS watched WHERE status = 'stalled'`).Scan(&stalled))
			return stalled == want
		})
	}
	succeed(t, run(`CREATE CONNECTION c TO FAULTY (); CREATE SOURCE sound FROM SOUND CONNECTION c;
		CREATE SOURCE a FROM FAULTY CONNECTION c; CREATE TOPOLOGY b FROM FAULTY CONNECTION c`))

	plugIn.broken.Store(true)
	succeed(t, run("ALTER SOURCE a SET (FOLLOW = true)")) // which closes one checker, and follows with another
	statements := []string{
		"ALTER SOURCE a CHECK SCHEMA", "REFRESH TOPOLOGY b", "VALIDATE CONNECTION c",
		"CREATE SOURCE later FROM FAULTY CONNECTION c", "CREATE TOPOLOGY later FROM FAULTY CONNECTION c",
	}
	for _, sql := range statements {
		if e, failed := errors.AsType[*pgconn.PgError](run(sql)); !failed || e.Code != "XX000" || strings.Contains(e.Message+e.Detail, "hunter2") {
			t.Errorf("%s: %v", sql, e)
		}
	}
	succeed(t, run("ALTER SOURCE sound CHECK SCHEMA"))
	awaitStalled("a b")

	plugIn.broken.Store(false)
	succeed(t, run(strings.Join(statements, ";")))
	awaitStalled("")
}
