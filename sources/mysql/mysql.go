// Package mysql watches the tables of a MySQL or MariaDB server.
//
// A check reads information_schema, which shows only what the user has a privilege on, and SHOW GRANTS, which says
// whether that is everything. It needs REFERENCES or SELECT. FOLLOW reads the binary log, and needs REPLICATION SLAVE.
package mysql

import (
	"context"

	"github.com/plumbline-db/plumbline/internal/upstream/shared"
	"github.com/plumbline-db/plumbline/sources"
)

const kind = "MYSQL"

// Connector adds CREATE CONNECTION ... TO MYSQL.
func Connector() sources.Connector {
	return sources.Connector{
		Kind:    kind,
		Options: connectionOptions(),
		Check: func(connection sources.Connection) error {
			_, err := newServer(connection)
			return err
		},
		Validate: func(ctx context.Context, connection sources.Connection) error {
			server, err := newServer(connection)
			if err != nil {
				return err
			}
			s, err := server.connect(ctx)
			if err == nil {
				s.close()
			}
			return err
		},
	}
}

// Adapter adds CREATE SOURCE ... FROM MYSQL.
func Adapter() sources.Adapter {
	pools := &shared.Clients[*pool]{Open: newPool, Close: (*pool).close}
	return sources.Adapter{
		Kind:      kind,
		Connector: kind,
		Tables:    true,
		Open: func(source sources.Source) (sources.Checker, error) {
			pool, release, err := pools.Acquire(source.Connection)
			if err != nil {
				return nil, err
			}
			return &checker{scope: source.Scope, follows: source.Follow, pool: pool, release: release}, nil
		},
	}
}
