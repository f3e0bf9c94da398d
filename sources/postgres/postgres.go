// Package postgres watches the tables of a PostgreSQL database.
//
// A check reads only system catalogs, in one snapshot and two round trips. It needs no privilege beyond LOGIN and takes
// no lock on a user's table, so a running migration does not hold it up. FOLLOW also needs REPLICATION.
package postgres

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/upstream/pgdial"
	"github.com/plumbline-db/plumbline/internal/upstream/shared"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	publicationOption = "PUBLICATION"
	// poolSize bounds the sessions that all the sources of one connection hold upstream for their checks.
	poolSize = 4
)

// Connector adds CREATE CONNECTION ... TO POSTGRES.
func Connector() sources.Connector {
	return sources.Connector{
		Kind:    pgdial.Kind,
		Options: pgdial.Options(),
		Check: func(connection sources.Connection) error {
			_, err := pgdial.Config(connection)
			return err
		},
		Validate: func(ctx context.Context, connection sources.Connection) error {
			conn, err := pgdial.Connect(ctx, connection)
			if err != nil {
				return err
			}
			return pgdial.Explain(connection, conn.Close(ctx))
		},
	}
}

// Adapter adds CREATE SOURCE ... FROM POSTGRES.
func Adapter() sources.Adapter {
	pools := &shared.Clients[*pgxpool.Pool]{Open: openPool, Close: (*pgxpool.Pool).Close}
	return sources.Adapter{
		Kind:      pgdial.Kind,
		Connector: pgdial.Kind,
		Tables:    true,
		Options: []sources.Option{
			{Name: publicationOption, Description: "Watch only the tables and columns that this publication sends."},
		},
		Open: func(source sources.Source) (sources.Checker, error) {
			publication := source.Options.Get(publicationOption)
			if source.Follow && publication == "" {
				return nil, sqlerr.New(sqlerr.InvalidObjectDefinition, "FOLLOW on a PostgreSQL source needs a PUBLICATION").
					WithHint("Name one after the connection, as in (PUBLICATION 'cdc'), or leave FOLLOW off.")
			}
			pool, release, err := pools.Acquire(source.Connection)
			if err != nil {
				return nil, err
			}
			return &checker{source: source, publication: publication, pool: pool, release: release}, nil
		},
	}
}

func openPool(connection sources.Connection) (*pgxpool.Pool, error) {
	config, err := pgdial.PoolConfig(connection)
	if err != nil {
		return nil, err
	}
	config.MaxConns = poolSize
	// A check that meets a dead session tries again, which saves a ping before every other one.
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false }
	return pgxpool.NewWithConfig(context.Background(), config)
}
