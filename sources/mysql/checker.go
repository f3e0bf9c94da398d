package mysql

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/plumbline-db/plumbline/sources"
)

// maxReadings bounds how often one check reads a catalog that has no snapshots, and keeps changing.
const maxReadings = 4

var (
	errGrantsChanged = errors.New("the user's grants changed during the check")
	errUnsettled     = errors.New("tables kept changing while they were being read")
)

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

// read returns the catalog as of one moment. MySQL has a snapshot for that.
func (c *checker) read(s *session) (r *reading, err error) {
	if s.mariaDB {
		return c.readUntilSettled(s)
	}
	if err = s.exec("START TRANSACTION READ ONLY"); err != nil {
		return nil, err
	}
	if r, err = readCatalog(s, c.selection); err != nil {
		return nil, err
	}
	return r, s.exec("COMMIT")
}

// readUntilSettled is for MariaDB, which reads table after table and can miss one that is being swapped. A new answer
// counts only when two readings agree, and no RENAME TABLE began meanwhile that could have spoiled both alike.
func (c *checker) readUntilSettled(s *session) (*reading, error) {
	var previous []sources.Table
	var renamesBefore string
	renames, err := countRenames(s)
	for i := 0; err == nil && i < maxReadings; i++ {
		var r *reading
		if r, err = readCatalog(s, c.selection); err != nil || c.last != nil && equalTables(c.last, r.tables) {
			return r, err
		}
		var renamesAfter string
		if renamesAfter, err = countRenames(s); i > 0 && renamesAfter == renamesBefore && equalTables(previous, r.tables) {
			return r, err
		}
		previous, renamesBefore, renames = r.tables, renames, renamesAfter
	}
	return nil, cmp.Or(err, errUnsettled)
}

func countRenames(s *session) (count string, err error) {
	err = s.each("SHOW GLOBAL STATUS LIKE 'Com_rename_table'", func(r row) { count = r.text(1) })
	return count, err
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
