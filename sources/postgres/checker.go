package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/plumbline-db/plumbline/internal/upstream/pgdial"
	"github.com/plumbline-db/plumbline/sources"
)

// A checker remembers its last answer with digests of the rows behind it, so that a check that finds nothing new
// builds nothing.
type checker struct {
	source      sources.Source
	publication string
	pool        *pgxpool.Pool
	release     func()

	baseline *sources.Schema // the one that filter and selected were worked out for
	filter   [][]byte
	listing  digest
	selected *selection
	details  digest
	last     *description
}

func (c *checker) Close() error {
	c.release()
	return nil
}

func (c *checker) Check(ctx context.Context, request sources.Request) (sources.Schema, error) {
	if c.filter == nil || c.baseline != request.Baseline {
		c.baseline, c.filter, c.selected = request.Baseline, tableFilter(c.source.Scope, request.Baseline), nil
	}
	again, err := c.attempt(ctx)
	if again {
		_, err = c.attempt(ctx)
	}
	if err != nil {
		return sources.Schema{}, pgdial.Explain(c.source.Connection, err)
	}
	return c.last.schema, nil
}

// attempt also reports whether its failure may be one of this session or this moment alone.
func (c *checker) attempt(ctx context.Context) (again bool, err error) {
	pooled, err := c.pool.Acquire(ctx)
	if err != nil {
		return false, err
	}
	conn := pooled.Conn().PgConn()
	if err = c.read(ctx, conn); err == nil {
		pooled.Release()
		return false, nil
	}
	lost := conn.IsClosed() && ctx.Err() == nil
	// Taken out of the pool, a session that hangs cannot keep its place there or delay the pool's closing.
	_ = pooled.Hijack().Close(ctx)
	if lost {
		c.pool.Reset()
	}
	return lost || errors.Is(err, errTypeVanished), err
}

func (c *checker) read(ctx context.Context, conn *pgconn.PgConn) error {
	rows := newResults()
	defer rows.free()
	if err := rows.fetch(ctx, conn, listingQueries(conn, c.filter, c.publication)); err != nil {
		return err
	}
	if listing := rows.digest(); c.selected == nil || listing != c.listing {
		selected, err := c.selectTables(rows)
		if err != nil {
			return err
		}
		c.listing, c.selected, c.details = listing, selected, digest{}
	}
	if err := rows.fetch(ctx, conn, detailQueries(c.selected.oids)); err != nil {
		return err
	}
	if details := rows.digest(); details != c.details {
		described, err := describe(c.selected, rows, c.last, c.baseline)
		if err != nil {
			return err
		}
		c.details, c.last = details, described
	}
	return nil
}
