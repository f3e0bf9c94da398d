package mysql

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/plumbline-db/plumbline/sources"
)

// maxReadings bounds how often one check reads a catalog that has no snapshots, and keeps changing.
const maxReadings = 4

var errGrantsChanged = errors.New("the user's grants changed during the check")

type checker struct {
	scope   sources.Scope
	follows bool
	pool    *pool
	release func()

	selection *selection
	last      []sources.Table
	// executed counts the server's transactions as of the last check, for the follower to know the stream's end.
	executed atomic.Int64
}

func (c *checker) Close() error {
	c.release()
	return nil
}

func (c *checker) Check(ctx context.Context, request sources.Request) (sources.Schema, error) {
	if err := c.pool.with(ctx, func(s *session) error { return c.check(s, request.Baseline) }); err != nil {
		return sources.Schema{}, c.pool.explain(err)
	}
	return sources.Schema{Positional: true, FoldsCase: c.selection.foldsCase, Tables: c.last}, nil
}

func (c *checker) check(s *session, baseline *sources.Schema) error {
	settings, err := readSettings(s)
	if err != nil {
		return err
	}
	if c.selection == nil || c.selection.baseline != baseline || c.selection.settings != settings {
		c.selection = newSelection(c.scope, baseline, settings)
	}
	r, err := c.read(s)
	if err != nil {
		return err
	}
	if err := c.vouchFor(s, r); err != nil {
		return err
	}
	c.last = r.tables
	if c.follows {
		executed, err := readExecuted(s)
		c.executed.Store(executed.count)
		return err
	}
	return nil
}

// read returns the catalog as of one moment. MySQL has a snapshot for that. MariaDB reads table after table, and can
// miss one that is being swapped, so there a new answer counts only when the next is the same.
func (c *checker) read(s *session) (r *reading, err error) {
	if !s.mariaDB {
		if err = s.exec("START TRANSACTION READ ONLY"); err != nil {
			return nil, err
		}
		if r, err = readCatalog(s, c.selection); err != nil {
			return nil, err
		}
		return r, s.exec("COMMIT")
	}
	previous := c.last
	for range maxReadings {
		if r, err = readCatalog(s, c.selection); err != nil || r.isWhole() && previous != nil && equalTables(previous, r.tables) {
			break
		}
		previous = r.tables
	}
	return r, err
}

func equalTables(a, b []sources.Table) bool {
	return slices.EqualFunc(a, b, func(x, y sources.Table) bool { return x.Equal(&y) })
}

// vouchFor fails unless the reading shows all that there is. The grants are read last, so that they are known to have
// been the same before and after it.
func (c *checker) vouchFor(s *session, r *reading) error {
	var schemas []string
	lines, err := s.column("SHOW GRANTS")
	if err == nil && c.selection.baseline == nil {
		schemas, err = s.column("SELECT SCHEMA_NAME FROM information_schema.SCHEMATA")
	}
	if err != nil {
		return err
	}
	if !slices.Equal(slices.Sorted(slices.Values(lines)), slices.Sorted(slices.Values(s.grants))) {
		return errGrantsChanged
	}
	found := r.names()
	if err := c.selection.requireGrants(parseGrants(lines, c.selection.settings), found); err != nil {
		return err
	}
	if err := r.requireWhole(); err != nil || c.selection.baseline != nil {
		return err
	}
	return c.selection.requireNamed(schemas, found)
}
