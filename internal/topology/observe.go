package topology

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/topology/ledger"
)

// observe asks a topology's provider, and checks its answer. known are the stores that it gave last time.
func (s *service) observe(ctx context.Context, r catalog.Reader, t *ledger.Topology, known []conformance.Store) (*observed.System, error) {
	kind, err := s.kind(t.Kind)
	if err != nil {
		return nil, err
	}
	target := conformance.Target{Options: t.Options.Values(kind.Options), Known: known}
	timeout := cmp.Or(duration(t.With, timeoutOption), connectionTimeout)
	if t.ConnectionID == "" {
		target.Path, target.Files, timeout = t.Path, s.Files, cmp.Or(duration(t.With, timeoutOption), fileTimeout)
	} else if target.Connection, err = s.Connections.Resolve(r, t.ConnectionID); err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	startedAt := ledger.Now()
	o, err := ask(limited, kind.Provider, target)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && limited.Err() != nil:
		return nil, sqlerr.New(sqlerr.ConnectionFailure, "no answer within %s", timeout).WithHint("WITH (TIMEOUT = '5m') allows longer.")
	case err != nil:
		return nil, classify(t, err)
	}
	sys, err := observed.New(o)
	if err != nil && t.Path != "" {
		err = fmt.Errorf("file %q: %w", t.Path, err)
	}
	if err != nil {
		return nil, sqlerr.New(sqlerr.DataException, "%v", err)
	}
	sys.ObservedAt, sys.ReconciledAt = storable(cmp.Or(o.ObservedAt, startedAt)), storable(o.ReconciledAt)
	return sys, nil
}

func ask(ctx context.Context, provider conformance.Provider, target conformance.Target) (*conformance.Observation, error) {
	o, err := provider.Observe(ctx, target)
	if o == nil && err == nil {
		err = sqlerr.New(sqlerr.InternalError, "the provider gave neither an observation nor an error")
	}
	return o, err
}

// storable drops a time that JSON cannot hold.
func storable(t time.Time) time.Time {
	if t = t.UTC().Truncate(time.Microsecond); t.Year() < 1 || t.Year() > 9999 {
		return time.Time{}
	}
	return t
}

// classify gives a provider's error a SQLSTATE, unless it has one.
func classify(t *ledger.Topology, err error) *sqlerr.Error {
	var known *sqlerr.Error
	switch {
	case errors.As(err, &known):
		return known
	case t.Path == "":
		return sqlerr.New(sqlerr.ConnectionFailure, "%v", err)
	case errors.Is(err, fs.ErrNotExist):
		return sqlerr.New(sqlerr.UndefinedFile, "%v", err).WithHint("The server reads files from its --files-dir.")
	}
	return sqlerr.New(sqlerr.DataException, "%v", err)
}

// couldNotObserve is the error of a statement that needed an observation.
func couldNotObserve(name string, err error) error {
	cause := *sqlerr.From(err)
	if cause.Code != sqlerr.QueryCanceled {
		cause.Message = fmt.Sprintf("could not observe topology %q: %s", name, cause.Message)
	}
	return &cause
}

// A stamp holds all that makes an observation out of date before its time: the definition, the connection, the file.
type stamp struct {
	definition *ledger.Topology
	revision   string
	file       fs.FileInfo
}

func (s *service) stamp(r catalog.Reader, t *ledger.Topology) stamp {
	// What cannot be resolved or found has a blank stamp, and the observation will say why.
	current := stamp{definition: t}
	if t.ConnectionID == "" {
		current.file, _ = fs.Stat(s.Files, t.Path)
	} else if connection, err := s.Connections.Resolve(r, t.ConnectionID); err == nil {
		current.revision = connection.Revision
	}
	return current
}

func (a stamp) equal(b stamp) bool {
	if a.definition == nil || b.definition == nil || !a.definition.SameDefinition(b.definition) || a.revision != b.revision {
		return false
	}
	if a.file == nil || b.file == nil {
		return a.file == nil && b.file == nil
	}
	// SameFile knows only the operating system's files, and denies even that another kind of file is itself.
	replaced := os.SameFile(a.file, a.file) && !os.SameFile(a.file, b.file)
	return !replaced && a.file.Size() == b.file.Size() && a.file.ModTime().Equal(b.file.ModTime())
}
