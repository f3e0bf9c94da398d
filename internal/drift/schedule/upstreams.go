package schedule

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/connections"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/upstream/fault"
	"github.com/plumbline-db/plumbline/sources"
)

// Upstreams turns stored sources into checkers.
type Upstreams struct {
	Adapters    map[string]sources.Adapter
	Connections *connections.Service
}

type resolver func(connectionID string) (sources.Connection, error)

// resolver reveals each connection's secrets once, however many sources use it.
func (u Upstreams) resolver(r catalog.Reader) resolver {
	known := map[string]func() (sources.Connection, error){}
	return func(id string) (sources.Connection, error) {
		if known[id] == nil {
			known[id] = sync.OnceValues(func() (sources.Connection, error) { return u.Connections.Resolve(r, id) })
		}
		return known[id]()
	}
}

// A target is a source as its adapter sees it, or the reason why it cannot be checked.
type target struct {
	adapter sources.Adapter
	source  sources.Source
	err     error
}

func (u Upstreams) target(stored *ledger.Source, resolve resolver) target {
	upstream := stored.Upstream
	adapter, known := u.Adapters[upstream.Kind]
	if !known || upstream.Value != nil && adapter.Formats == nil {
		return target{err: sqlerr.New(sqlerr.FeatureNotSupported, "this build has no checker for %s", upstream.Kind)}
	}
	t := target{adapter: adapter, source: sources.Source{
		ID: stored.ID, Name: stored.Name, Options: upstream.Options.Values(adapter.Options),
		Scope: stored.Scope, Follow: stored.Settings.Follow,
	}}
	t.source.Connection, t.err = resolve(upstream.ConnectionID)
	format := func(f *ledger.Format, implied bool) *sources.Format {
		registry, err := resolve(f.ConnectionID)
		if t.err == nil {
			t.err = err
		}
		return &sources.Format{Name: f.Name, Registry: registry, Options: f.Options.Values(adapter.Formats.Options), Implied: implied}
	}
	switch {
	case upstream.Key != nil:
		t.source.Key, t.source.Value = format(upstream.Key, false), format(upstream.Value, false)
	case upstream.Value != nil:
		t.source.Key, t.source.Value = format(upstream.Value, true), format(upstream.Value, false)
	}
	return t
}

// revision changes whenever one of the target's connections does.
func (t target) revision() string {
	if t.err != nil {
		return t.err.Error()
	}
	revision := t.source.Connection.Revision
	if t.source.Value != nil {
		revision += " " + t.source.Key.Registry.Revision + " " + t.source.Value.Registry.Revision
	}
	return revision
}

func (t target) open() (checker sources.Checker, err error) {
	if t.err != nil {
		return nil, t.err
	}
	err = guarded(func() (err error) {
		checker, err = t.adapter.Open(t.source)
		return err
	})
	if err != nil {
		return nil, withCode(err, sqlerr.InvalidObjectDefinition)
	}
	if _, follows := checker.(sources.Follower); t.source.Follow && !follows {
		Close(checker)
		return nil, sqlerr.Unsupported("FOLLOW on a source of kind %s", t.adapter.Kind)
	}
	return checker, nil
}

// Open returns a checker for a source that need not be stored yet. It does not use the network.
func (u Upstreams) Open(r catalog.Reader, source *ledger.Source) (sources.Checker, error) {
	return u.target(source, u.resolver(r)).open()
}

// Close closes a checker. Nobody can act on a failure, so it is only logged.
func Close(checker sources.Checker) {
	if err := guarded(checker.Close); err != nil {
		slog.Warn("could not close a checker", "error", err)
	}
}

var errTimedOut = errors.New("timed out")

// Fetch runs one check under a timeout, which waits for a rate limit extend. Its error is for users.
func Fetch(ctx context.Context, checker sources.Checker, baseline *sources.Schema, timeout time.Duration) (sources.Schema, error) {
	limited, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	clock := newCountdown(timeout, func() { cancel(errTimedOut) })
	defer clock.timer.Stop()
	var schema sources.Schema
	err := guarded(func() (err error) {
		schema, err = checker.Check(limited, sources.Request{Baseline: baseline, OnWait: clock.pause})
		return err
	})
	switch {
	case ctx.Err() != nil:
		return schema, context.Cause(ctx)
	case err != nil && limited.Err() != nil:
		return schema, sqlerr.New(sqlerr.ConnectionFailure, "the check timed out after %s", timeout).
			WithHint("Check that the upstream answers, or raise source_check_timeout.")
	case err != nil:
		return schema, withCode(err, sqlerr.ConnectionFailure)
	}
	return schema, nil
}

// A countdown is a timeout that can be paused. Pauses that overlap count once.
type countdown struct {
	mu                    sync.Mutex
	timer                 *time.Timer
	deadline, pausedUntil time.Time
}

func newCountdown(d time.Duration, expire func()) *countdown {
	return &countdown{timer: time.AfterFunc(d, expire), deadline: time.Now().Add(d)}
}

func (c *countdown) pause(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if extra := min(d, now.Add(d).Sub(c.pausedUntil)); extra > 0 {
		c.deadline, c.pausedUntil = c.deadline.Add(extra), now.Add(d)
		c.timer.Reset(c.deadline.Sub(now))
	}
}

func guarded(call func() error) error { return fault.Contain("the checker", call) }

func withCode(err error, code sqlerr.Code) error {
	if coded := (*sqlerr.Error)(nil); errors.As(err, &coded) {
		return coded
	}
	return sqlerr.New(code, "%v", err)
}
